// Assertions and fixtures that need neither Node nor a browser.

import { shake128 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import instantiate from "../../dist/bindings.js";
import { kyber512, kyber768, kyber1024, mlKem512, mlKem768, mlKem1024 } from "../../dist/index.js";

export const ALGORITHMS = [mlKem512, mlKem768, mlKem1024, kyber512, kyber768, kyber1024];

const show = (value) => JSON.stringify(value, (_, item) => (item instanceof Uint8Array ? bytesToHex(item) : item));

export function equal(actual, expected, what = "value") {
  if (show(actual) !== show(expected)) {
    throw new Error(`${what}: expected ${show(expected)?.slice(0, 200)}, found ${show(actual)?.slice(0, 200)}`);
  }
}

/** Returns what `call` throws, which must be exactly a `type`, with `message` if that is given. */
export function throws(call, type, message) {
  try {
    call();
  } catch (error) {
    equal([error.constructor === type, error.name], [true, type.name], String(error));
    equal(error.message, message ?? error.message);
    return error;
  }
  throw new Error(`nothing was thrown in place of: ${message}`);
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Repeatable bytes: each call gives the next `length` of SHAKE128(`label`). */
export function stream(label) {
  const xof = shake128.create().update(new TextEncoder().encode(label));
  return (length) => xof.xof(length);
}

export function altered(bytes, position) {
  const copy = bytes.slice();
  copy[position < 0 ? copy.length + position : position] ^= 1;
  return copy;
}

/** Runs `work` while `fill` stands in for `crypto.getRandomValues`. */
export function withGenerator(fill, work) {
  crypto.getRandomValues = fill;
  try {
    return work();
  } finally {
    delete crypto.getRandomValues;
  }
}

/** Runs `work`, which must draw exactly the bytes of `parts`. */
export function withRandomness(parts, work) {
  let rest = Uint8Array.from(parts.flatMap((part) => [...part]));
  const result = withGenerator((target) => {
    equal(target.length <= rest.length, true, "enough randomness is left");
    target.set(rest.subarray(0, target.length));
    rest = rest.subarray(target.length);
  }, work);
  equal(rest.length, 0, "bytes not drawn");
  return result;
}

/** The memory of the module, once it is loaded. */
export const moduleMemory = async () => (await instantiate()).memory;

export function using(key, work) {
  try {
    return work(key);
  } finally {
    key.dispose();
  }
}
