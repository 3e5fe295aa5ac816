// What is left in the module's memory after each call.

import { sha3_256, sha3_512 } from "@noble/hashes/sha3.js";
import { concatBytes } from "@noble/hashes/utils.js";
import { InvalidKeyError } from "../../dist/index.js";
import { altered, equal, moduleMemory, stream, throws, times, using, withRandomness } from "./support.js";

/** The stack is the first MiB of memory, and grows down. The frames of the exports, at its top, hold no secret. */
const WIPED_STACK = (1 << 20) - 512;

/** An exchange, and every secret of it that can be computed from outside. */
function fixture(kem) {
  const read = stream(`wiping ${kem.name}`);
  const [seed, m] = [read(64), read(32)];
  const { publicKey, secretKey } = kem.keygen(seed);
  const { ciphertext, sharedSecret } = kem.encapsulateDeterministic(publicKey, m);
  const s = secretKey.subarray(0, publicKey.length - 32);
  const isMlKem = kem.name.startsWith("ML-KEM");
  const message = isMlKem ? m : sha3_256(m);
  const coefficient = (i) => ((s[(3 * i) >> 1] | (s[((3 * i) >> 1) + 1] << 8)) >> (4 * (i & 1))) & 0xfff;
  const secrets = {
    d: seed.subarray(0, 32),
    z: seed.subarray(32),
    sigma: sha3_512(Uint8Array.of(...seed.subarray(0, 32), ...(isMlKem ? [s.length / 384] : []))).subarray(32),
    s,
    decodedS: new Uint8Array(Uint16Array.from(times((s.length * 2) / 3, coefficient)).buffer),
    m,
    message,
    kAndR: sha3_512(concatBytes(message, sha3_256(publicKey))),
    sharedSecret,
    rejection: kem.decapsulate(altered(ciphertext, 0), secretKey),
  };
  return { seed, m, publicKey, secretKey, ciphertext, secrets };
}

/** The names of the secrets of which any aligned eight bytes of `memory` are a part. */
function find(secrets, memory) {
  const names = new Map();
  for (const [name, bytes] of Object.entries(secrets)) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let i = 0; i + 8 <= bytes.length; i++) {
      names.set(view.getBigUint64(i, true), name);
    }
  }
  const found = new Set();
  for (const word of new BigUint64Array(memory.buffer)) {
    if (word !== 0n && names.has(word)) {
      found.add(names.get(word));
    }
  }
  return [...found].sort();
}

const firstUnwipedWord = (memory) => new Uint32Array(memory.buffer, 0, WIPED_STACK / 4).findIndex(Boolean);

export async function noCallLeavesASecret(kem) {
  const memory = await moduleMemory();
  const { seed, m, publicKey, secretKey, ciphertext, secrets } = fixture(kem);
  const [sender, receiver] = [() => kem.preparePublicKey(publicKey), () => kem.prepareSecretKey(seed)];
  // Nine are a whole group and one that runs alone.
  const nine = (item) => times(9, () => item);
  const calls = [
    () => kem.keygen(seed),
    () => withRandomness(nine(seed), () => kem.keygenBatch(9)),
    () => kem.encapsulateDeterministic(publicKey, m),
    () => withRandomness(nine(m), () => kem.encapsulateBatch(nine(publicKey))),
    () => using(sender(), (key) => withRandomness(nine(m), () => key.encapsulateBatch(9))),
    () => kem.decapsulate(ciphertext, secretKey),
    () => kem.decapsulate(altered(ciphertext, 0), seed),
    () => kem.decapsulateBatch(nine(ciphertext), nine(secretKey)),
    () => kem.getPublicKey(seed),
    () => receiver().dispose(),
    () => using(receiver(), (key) => key.decapsulateBatch(nine(ciphertext))),
    () => throws(() => kem.prepareSecretKey(altered(secretKey, -33)), InvalidKeyError),
    () =>
      throws(() => kem.decapsulateBatch([ciphertext, ciphertext], [seed, altered(secretKey, -33)]), InvalidKeyError),
  ];
  for (const call of calls) {
    call();
    equal(firstUnwipedWord(memory), -1, `the first unwiped word of the stack after ${call}`);
    equal(find(secrets, memory), [], `secrets after ${call}`);
  }
}

export async function aPreparedKeyIsThereUntilItIsDisposedOf(kem) {
  const memory = await moduleMemory();
  const { secretKey, secrets } = fixture(kem);
  using(kem.prepareSecretKey(secretKey), () => equal(find(secrets, memory), ["decodedS", "z"]));
  equal(find(secrets, memory), []);
}

/** This sees secrets in any form, such as the transposed one of a batch. */
export async function memoryAfterDecapsulationDoesNotDependOnTheSecret(kem) {
  const memory = await moduleMemory();
  const { publicKey, secretKey, ciphertext } = fixture(kem);
  const otherKey = kem.keygen().secretKey;
  otherKey.set(secretKey.subarray(publicKey.length - 32, -32), publicKey.length - 32);
  const memoryAfter = (key) => {
    const ciphertexts = times(9, () => ciphertext);
    const keys = times(9, () => key);
    kem.decapsulateBatch(ciphertexts, keys);
    using(kem.prepareSecretKey(key), (prepared) => prepared.decapsulateBatch(ciphertexts));
    return new Uint32Array(memory.buffer).slice();
  };
  // The first time, the allocator is still settling, and it has a counter that changes whatever the key.
  const [, before, ours, theirs] = [secretKey, secretKey, secretKey, otherKey].map(memoryAfter);
  const difference = ours.findIndex((word, i) => word === before[i] && word !== theirs[i]);
  equal(difference, -1, "the first word that differs");
}
