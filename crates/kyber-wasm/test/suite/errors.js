// Each mistake is named, and the module works afterwards.

import { sha3_256 } from "@noble/hashes/sha3.js";
import { InvalidKeyError } from "../../dist/index.js";
import { altered, equal, throws, times, using } from "./support.js";

const UNREDUCED = "is invalid: a coefficient of the public key is not below 3329";
const INCONSISTENT = "is invalid: the hash in it is not that of its public key";

function exchange(kem) {
  const keys = kem.keygen();
  const sent = kem.encapsulate(keys.publicKey);
  equal(kem.decapsulate(sent.ciphertext, keys.secretKey), sent.sharedSecret);
  return { ...keys, ...sent };
}

/** Every place that takes bytes: the argument's name, a good value, and a call with another in its place. */
function places(kem) {
  const { publicKey, secretKey, ciphertext } = exchange(kem);
  const [seed, m] = [new Uint8Array(64), new Uint8Array(32)];
  const prepared = (work) => using(kem.prepareSecretKey(secretKey), work);
  return [
    ["seed", seed, (x) => kem.keygen(x)],
    ["seeds[1]", seed, (x) => kem.keygenBatch([seed, x])],
    ["randomness", m, (x) => kem.encapsulateDeterministic(publicKey, x)],
    ["publicKey", publicKey, (x) => kem.encapsulate(x)],
    ["publicKey", publicKey, (x) => kem.encapsulateDeterministic(x, m)],
    ["publicKey", publicKey, (x) => kem.preparePublicKey(x).dispose()],
    ["publicKeys[1]", publicKey, (x) => kem.encapsulateBatch([publicKey, x])],
    ["secretKey", secretKey, (x) => kem.decapsulate(ciphertext, x)],
    ["secretKey", secretKey, (x) => kem.getPublicKey(x)],
    ["secretKey", secretKey, (x) => kem.prepareSecretKey(x).dispose()],
    ["secretKeys[1]", secretKey, (x) => kem.decapsulateBatch([ciphertext, ciphertext], [secretKey, x])],
    ["ciphertext", ciphertext, (x) => kem.decapsulate(x, secretKey)],
    ["ciphertext", ciphertext, (x) => prepared((key) => key.decapsulate(x))],
    ["ciphertexts[1]", ciphertext, (x) => kem.decapsulateBatch([ciphertext, x], [secretKey, secretKey])],
    ["ciphertexts[1]", ciphertext, (x) => prepared((key) => key.decapsulateBatch([ciphertext, x]))],
  ];
}

export function wrongTypes(kem) {
  for (const [name, good, call] of places(kem)) {
    const wrong = [
      [null, "null"],
      ...(name === "seed" ? [] : [[undefined, "undefined"]]),
      ["a".repeat(good.length), "of type string"],
      [good.length, "of type number"],
      [[...good], "of type Array"],
      [good.buffer, "of type ArrayBuffer"],
      [new Int8Array(good), "of type Int8Array"],
      [new DataView(good.buffer), "of type DataView"],
      [Promise.resolve(good), "of type Promise"],
    ];
    for (const [value, found] of wrong) {
      throws(() => call(value), TypeError, `${kem.name}: ${name} must be a Uint8Array, but is ${found}`);
    }
    call(good);
  }
}

export function wrongLengths(kem) {
  for (const [name, good, call] of places(kem)) {
    const expected = `${good.length} bytes${name.startsWith("secretKey") ? ", or a seed of 64" : ""}`;
    for (const length of [0, good.length - 1, good.length + 1]) {
      throws(
        () => call(new Uint8Array(length)),
        RangeError,
        `${kem.name}: ${name} must be ${expected}, but is ${length}`,
      );
    }
    call(good);
  }
}

/** `publicKey` with `value` as its last coefficient. */
function withLastCoefficient(publicKey, value) {
  const copy = publicKey.slice();
  copy.set([(copy.at(-34) & 0x0f) | ((value & 0x0f) << 4), value >> 4], copy.length - 34);
  return copy;
}

/** `secretKey` with another public key in it, and that one's hash. */
function withPublicKey(secretKey, publicKey) {
  const copy = secretKey.slice();
  copy.set([...publicKey, ...sha3_256(publicKey)], publicKey.length - 32);
  return copy;
}

export function invalidKeys(kem) {
  for (const [name, good, call] of places(kem)) {
    const refuses = (key, cause) => {
      const error = throws(() => call(key), InvalidKeyError, `${kem.name}: ${name} ${cause}`);
      equal(error.index, name.endsWith("[1]") ? 1 : undefined);
    };
    if (name.startsWith("publicKey")) {
      refuses(withLastCoefficient(good, 3329), UNREDUCED);
      call(withLastCoefficient(good, 3328));
    } else if (name.startsWith("secretKey")) {
      const publicKey = kem.getPublicKey(good);
      refuses(altered(good, -33), INCONSISTENT);
      refuses(withPublicKey(good, withLastCoefficient(publicKey, 3329)), UNREDUCED);
      call(withPublicKey(good, withLastCoefficient(publicKey, 3328)));
    }
  }
  exchange(kem);
}

export function aLongBatchNamesItsFirstInvalidKey(kem) {
  const { publicKey, secretKey, ciphertext } = exchange(kem);
  const spoiled = (good, bad) => times(150, (i) => (i === 70 || i === 71 || i === 140 ? bad : good));
  const publicKeys = spoiled(publicKey, withLastCoefficient(publicKey, 4095));
  equal(throws(() => kem.encapsulateBatch(publicKeys), InvalidKeyError).index, 70);
  const [ciphertexts, secretKeys] = [spoiled(ciphertext, ciphertext), spoiled(secretKey, altered(secretKey, -64))];
  equal(throws(() => kem.decapsulateBatch(ciphertexts, secretKeys), InvalidKeyError).index, 70);
  exchange(kem);
}

export function wrongBatches(kem) {
  const { publicKey, secretKey, ciphertext } = exchange(kem);
  const says = (text) => `${kem.name}: ${text}`;
  const notAList = "must be an array of Uint8Array, but is";
  throws(() => kem.encapsulateBatch(publicKey), TypeError, says(`publicKeys ${notAList} of type Uint8Array`));
  throws(() => kem.keygenBatch(), TypeError, says(`seeds ${notAList} undefined`));
  throws(() => kem.encapsulateBatch(Array(2)), TypeError, says("publicKeys[0] must be a Uint8Array, but is undefined"));
  const unequal = () => kem.decapsulateBatch([ciphertext, ciphertext], [secretKey]);
  throws(unequal, RangeError, says("ciphertexts and secretKeys must be as many, but are 2 and 1"));
  using(kem.preparePublicKey(publicKey), (key) => {
    throws(() => key.encapsulateBatch("2"), TypeError, says("count must be a number, but is of type string"));
    for (const call of [kem.keygenBatch, (count) => key.encapsulateBatch(count)]) {
      for (const count of [-1, 1.5, Number.NaN, Number.POSITIVE_INFINITY]) {
        throws(() => call(count), RangeError, says(`count must be a whole number, 0 or more, but is ${count}`));
      }
      throws(
        () => call(2 ** 32),
        RangeError,
        "kyber-wasm: a batch of 4294967296 does not fit in the module's memory; split it",
      );
    }
  });
  exchange(kem);
}
