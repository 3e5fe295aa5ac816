// Times ML-KEM-768 in this package and in its peers, in whatever engine imports this.

import { ml_kem768 } from "@noble/post-quantum/ml-kem.js";
import { createMLKEM768 } from "@oqs/liboqs-js";
import { createMlKem768 } from "mlkem";
import { bulkJobs, singleJobs } from "../demo/jobs.js";
import { measure } from "../demo/timing.js";
import { init, mlKem768 } from "../dist/index.js";

const ROUNDS = 21;

/** The peers that run everywhere, each behind this package's interface. */
async function portablePeers() {
  const [liboqs, mlkem] = [await createMLKEM768(), await createMlKem768()];
  return {
    "@oqs/liboqs-js": {
      keygen: () => liboqs.generateKeyPair(),
      encapsulate: (publicKey) => liboqs.encapsulate(publicKey),
      decapsulate: (ciphertext, secretKey) => liboqs.decapsulate(ciphertext, secretKey),
    },
    "@noble/post-quantum": {
      keygen: () => ml_kem768.keygen(),
      encapsulate(publicKey) {
        const { cipherText, sharedSecret } = ml_kem768.encapsulate(publicKey);
        return { ciphertext: cipherText, sharedSecret };
      },
      decapsulate: (ciphertext, secretKey) => ml_kem768.decapsulate(ciphertext, secretKey),
    },
    mlkem: {
      keygen() {
        const [publicKey, secretKey] = mlkem.generateKeyPair();
        return { publicKey, secretKey };
      },
      encapsulate(publicKey) {
        const [ciphertext, sharedSecret] = mlkem.encap(publicKey);
        return { ciphertext, sharedSecret };
      },
      decapsulate: (ciphertext, secretKey) => mlkem.decap(ciphertext, secretKey),
    },
  };
}

/** A time counts only if the peer does the same job: it must exchange with us, both ways. */
function checkAgreement(name, peer) {
  for (const [receiver, sender] of [
    [peer, mlKem768],
    [mlKem768, peer],
  ]) {
    const { publicKey, secretKey } = receiver.keygen();
    const { ciphertext, sharedSecret } = sender.encapsulate(publicKey);
    if (receiver.decapsulate(ciphertext, secretKey).join() !== sharedSecret.join()) {
      throw new Error(`${name} does not agree with kyber-wasm`);
    }
  }
}

/** Returns rows of `{ name, operation, time }`, ours first. */
export async function compare(morePeers = {}) {
  await init();
  const peers = Object.entries({ ...(await portablePeers()), ...morePeers });
  for (const [name, peer] of peers) {
    checkAgreement(name, peer);
  }
  const contenders = [
    ["kyber-wasm", { ...singleJobs(mlKem768), ...bulkJobs() }],
    ...peers.map(([name, peer]) => [name, singleJobs(peer)]),
  ];
  const rows = contenders.flatMap(([name, jobs]) =>
    Object.entries(jobs).map(([operation, job]) => ({ name, operation, job })),
  );
  const times = await measure(
    rows.map(({ job }) => job),
    ROUNDS,
  );
  return rows.map(({ name, operation }, i) => ({ name, operation, time: times[i] }));
}
