// What is checked before anything enters the module, and the errors. No message shows any bytes.

import type { Lengths } from "./types.js";

export const SEED_LENGTH = 64;
export const RANDOMNESS_LENGTH = 32;

/** A key of the right length that fails the checks of FIPS 203, section 7. */
export class InvalidKeyError extends Error {
  override readonly name = "InvalidKeyError";

  /** The position of the key, if it was one of a batch. */
  readonly index: number | undefined;

  constructor(message: string, index?: number) {
    super(message);
    this.index = index;
  }
}

/** The arguments that are bytes. A batch's have these names in the plural. */
export type Argument = "seed" | "randomness" | "publicKey" | "secretKey" | "ciphertext";

/** The checks of one algorithm. */
export class Checks {
  readonly algorithm: string;
  readonly lengths: Lengths;
  readonly #expected: Record<Argument, number>;

  constructor(algorithm: string, lengths: Lengths) {
    this.algorithm = algorithm;
    this.lengths = lengths;
    this.#expected = { ...lengths, randomness: RANDOMNESS_LENGTH };
  }

  bytes(argument: Argument, value: unknown, index?: number): Uint8Array {
    // Not `instanceof`, which fails for the arrays of an iframe or a test runner's sandbox.
    if (!ArrayBuffer.isView(value) || (value as Uint8Array)[Symbol.toStringTag] !== "Uint8Array") {
      throw new TypeError(`${this.#subject(argument, index)} must be a Uint8Array, but is ${describe(value)}`);
    }
    const expected = this.#expected[argument];
    const mayBeSeed = argument === "secretKey";
    if (value.byteLength !== expected && !(mayBeSeed && value.byteLength === SEED_LENGTH)) {
      const wanted = mayBeSeed ? `${expected} bytes, or a seed of ${SEED_LENGTH}` : `${expected} bytes`;
      throw new RangeError(`${this.#subject(argument, index)} must be ${wanted}, but is ${value.byteLength}`);
    }
    return value as Uint8Array;
  }

  list(argument: Argument, values: unknown): Uint8Array[] {
    if (!Array.isArray(values)) {
      throw new TypeError(`${this.algorithm}: ${argument}s must be an array of Uint8Array, but is ${describe(values)}`);
    }
    return Array.from(values, (value, index) => this.bytes(argument, value, index));
  }

  count(value: unknown): number {
    if (typeof value !== "number") {
      throw new TypeError(`${this.algorithm}: count must be a number, but is ${describe(value)}`);
    }
    if (!Number.isInteger(value) || value < 0) {
      throw new RangeError(`${this.algorithm}: count must be a whole number, 0 or more, but is ${value}`);
    }
    return value;
  }

  invalidKey(argument: Argument, unreduced: boolean, index?: number): InvalidKeyError {
    const cause = unreduced
      ? "a coefficient of the public key is not below 3329"
      : "the hash in it is not that of its public key";
    return new InvalidKeyError(`${this.#subject(argument, index)} is invalid: ${cause}`, index);
  }

  #subject(argument: Argument, index: number | undefined): string {
    return `${this.algorithm}: ${index === undefined ? argument : `${argument}s[${index}]`}`;
  }
}

export function describe(value: unknown): string {
  if (value === null || value === undefined) {
    return String(value);
  }
  return `of type ${typeof value === "object" ? Object.prototype.toString.call(value).slice(8, -1) : typeof value}`;
}
