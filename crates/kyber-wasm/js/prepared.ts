// Keys that stay in the module's memory, with their matrix, until they are disposed of.

import type * as wasm from "./bindings.js";
import { type Checks, RANDOMNESS_LENGTH } from "./checks.js";
import { loadedTable } from "./load.js";
import type { Table } from "./table.js";
import type { Bytes, Encapsulation, Lengths, PreparedKey, PreparedPublicKey, PreparedSecretKey } from "./types.js";

abstract class Key implements PreparedKey {
  protected readonly check: Checks;
  #handle: wasm.PreparedKey | undefined;

  constructor(check: Checks, handle: wasm.PreparedKey) {
    this.check = check;
    this.#handle = handle;
  }

  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  protected run(table: Table, count: number): void {
    if (this.#handle === undefined) {
      throw new Error(`${this.check.algorithm}: the prepared key has been disposed of`);
    }
    this.#handle.run(table.handle, count);
  }
}

export class PublicKey extends Key implements PreparedPublicKey {
  encapsulate(): Encapsulation {
    return this.encapsulateBatch(1)[0] as Encapsulation;
  }

  encapsulateBatch(count: number): Encapsulation[] {
    const { lengths } = this.check;
    const width = RANDOMNESS_LENGTH + lengths.ciphertext + lengths.sharedSecret;
    return loadedTable().use(this.check.count(count), width, (table) => {
      table.write(RANDOMNESS_LENGTH, undefined);
      this.run(table, count);
      return readEncapsulations(table, lengths);
    });
  }
}

export class SecretKey extends Key implements PreparedSecretKey {
  decapsulate(ciphertext: Uint8Array): Bytes {
    return this.#decapsulate([this.check.bytes("ciphertext", ciphertext)])[0] as Bytes;
  }

  decapsulateBatch(ciphertexts: readonly Uint8Array[]): Bytes[] {
    return this.#decapsulate(this.check.list("ciphertext", ciphertexts));
  }

  #decapsulate(ciphertexts: readonly Uint8Array[]): Bytes[] {
    const { lengths } = this.check;
    return loadedTable().use(ciphertexts.length, lengths.ciphertext + lengths.sharedSecret, (table) => {
      table.write(lengths.ciphertext, ciphertexts);
      this.run(table, ciphertexts.length);
      return table.read(lengths.sharedSecret);
    });
  }
}

/** Reads a column of ciphertexts and one of their secrets. */
export function readEncapsulations(table: Table, lengths: Lengths): Encapsulation[] {
  const ciphertexts = table.read(lengths.ciphertext);
  const secrets = table.read(lengths.sharedSecret);
  return ciphertexts.map((ciphertext, row) => ({ ciphertext, sharedSecret: secrets[row] as Bytes }));
}
