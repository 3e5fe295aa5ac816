// The operations of ML-KEM-768 that are timed, by the page and by the benchmark.

import { mlKem768 } from "../dist/index.js";

const BATCH = 256;

/** @returns {Record<string, import("./timing.js").Job>} */
export function bulkJobs() {
  const keys = mlKem768.keygenBatch(BATCH);
  const publicKeys = keys.map((key) => key.publicKey);
  const secretKeys = keys.map((key) => key.secretKey);
  const ciphertexts = mlKem768.encapsulateBatch(publicKeys).map((sent) => sent.ciphertext);

  const { publicKey, secretKey } = mlKem768.keygen();
  const [sender, receiver] = [mlKem768.preparePublicKey(publicKey), mlKem768.prepareSecretKey(secretKey)];
  const toReceiver = sender.encapsulateBatch(BATCH).map((sent) => sent.ciphertext);
  const { ciphertext } = sender.encapsulate();

  return {
    "Key generation, in a batch": { items: BATCH, run: () => mlKem768.keygenBatch(BATCH) },
    "Encapsulation, in a batch": { items: BATCH, run: () => mlKem768.encapsulateBatch(publicKeys) },
    "Decapsulation, in a batch": { items: BATCH, run: () => mlKem768.decapsulateBatch(ciphertexts, secretKeys) },
    "Encapsulation, prepared key": { run: () => sender.encapsulate() },
    "Decapsulation, prepared key": { run: () => receiver.decapsulate(ciphertext) },
    "Encapsulation, prepared, in a batch": { items: BATCH, run: () => sender.encapsulateBatch(BATCH) },
    "Decapsulation, prepared, in a batch": { items: BATCH, run: () => receiver.decapsulateBatch(toReceiver) },
  };
}

/**
 * The three operations of any package with this one's interface. They go round 64 keys, so that no
 * branch predictor learns one matrix.
 *
 * @param {Pick<import("../dist/index.js").Kem, "keygen" | "encapsulate" | "decapsulate">} kem
 * @returns {Record<string, import("./timing.js").Job>}
 */
export function singleJobs(kem) {
  const exchanges = Array.from({ length: 64 }, () => {
    const keys = kem.keygen();
    return { ...keys, ...kem.encapsulate(keys.publicKey) };
  });
  const exchange = (/** @type {number} */ turn) => /** @type {(typeof exchanges)[0]} */ (exchanges[turn % 64]);
  return {
    "Key generation": { run: () => kem.keygen() },
    Encapsulation: { run: (turn) => kem.encapsulate(exchange(turn).publicKey) },
    Decapsulation: { run: (turn) => kem.decapsulate(exchange(turn).ciphertext, exchange(turn).secretKey) },
  };
}
