// One digest of 100 exchanges, as in the repository's tests/conformance/accumulated.rs.

import { shake128 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { equal, stream, times, using, withRandomness } from "./support.js";

const DIGESTS = {
  "ML-KEM-512": "449120c6e320ef3e9fbfa2316e5f2d2e1e6dd37d8ff5d086d5d2db7d42aff0a1",
  "ML-KEM-768": "8d65b902f28edc683cebee2872962fd165a4d197c9e24ec74caa4470270df0b7",
  "ML-KEM-1024": "c3ffe9ebecfa479c142656cbfbc6417efa05b77e994fe538eef4daed166363df",
  Kyber512: "f03deb1dafd9ab0ff2688d0abf6ea8d27f0e3ba9b9ee6d726937c22673d8f5a6",
  Kyber768: "6c5c0d89ef49db03943889f56d14e8c559780b1c85cc03ecffabca7f16935204",
  Kyber1024: "a476512ef35390828d9a353dec7c6d5de975e4e81ba6b590e95b76c753b4efad",
};

function inputsOf(kem) {
  const read = stream("");
  return times(100, () => ({ seed: read(64), m: read(32), noise: read(kem.lengths.ciphertext) }));
}

function check(kem, exchanges) {
  const digest = shake128.create();
  for (const { publicKey, secretKey, ciphertext, sharedSecret, received, rejected } of exchanges) {
    equal(received, sharedSecret);
    for (const part of [publicKey, secretKey, ciphertext, sharedSecret, rejected]) {
      digest.update(part);
    }
  }
  equal(bytesToHex(digest.xof(32)), DIGESTS[kem.name]);
}

export function oneAtATime(kem) {
  const exchange = ({ seed, m, noise }) => {
    const keys = kem.keygen(seed);
    const sent = kem.encapsulateDeterministic(keys.publicKey, m);
    const [received, rejected] = [sent.ciphertext, noise].map((c) => kem.decapsulate(c, keys.secretKey));
    return { ...keys, ...sent, received, rejected };
  };
  check(kem, inputsOf(kem).map(exchange));
}

export function withSeedsAsSecretKeys(kem) {
  const exchange = ({ seed, m, noise }) => {
    const { secretKey } = withRandomness([seed], () => kem.keygen());
    const publicKey = kem.getPublicKey(seed);
    equal(kem.getPublicKey(secretKey), publicKey);
    const sent = withRandomness([m], () => kem.encapsulate(publicKey));
    const [received, rejected] = [sent.ciphertext, noise].map((c) => kem.decapsulate(c, seed));
    return { publicKey, secretKey, ...sent, received, rejected };
  };
  check(kem, inputsOf(kem).map(exchange));
}

export function withPreparedKeys(kem) {
  const exchange = ({ seed, m, noise }, index) => {
    const keys = kem.keygen(seed);
    const sent = using(kem.preparePublicKey(keys.publicKey), (key) => withRandomness([m], () => key.encapsulate()));
    return using(kem.prepareSecretKey(index % 2 ? seed : keys.secretKey), (key) => ({
      ...keys,
      ...sent,
      received: key.decapsulate(sent.ciphertext),
      rejected: key.decapsulate(noise),
    }));
  };
  check(kem, inputsOf(kem).map(exchange));
}

export function inBatches(kem) {
  const inputs = inputsOf(kem);
  const column = (rows, name) => rows.map((row) => row[name]);
  const keys = kem.keygenBatch(column(inputs, "seed"));
  const sent = withRandomness(column(inputs, "m"), () => kem.encapsulateBatch(column(keys, "publicKey")));
  const received = kem.decapsulateBatch(column(sent, "ciphertext"), column(keys, "secretKey"));
  const rejected = kem.decapsulateBatch(column(inputs, "noise"), column(inputs, "seed"));
  const exchanges = times(100, (i) => ({ ...keys[i], ...sent[i], received: received[i], rejected: rejected[i] }));
  check(kem, exchanges);
}
