// Exchanges with @noble/post-quantum, which has ML-KEM but not round-3 Kyber.

import { ml_kem512, ml_kem768, ml_kem1024 } from "@noble/post-quantum/ml-kem.js";
import { altered, equal } from "./support.js";

const PEERS = { "ML-KEM-512": ml_kem512, "ML-KEM-768": ml_kem768, "ML-KEM-1024": ml_kem1024 };
const EXCHANGES = 20;

export function weReceive(kem) {
  for (let i = 0; i < EXCHANGES; i++) {
    const { publicKey, secretKey } = kem.keygen();
    const { cipherText, sharedSecret } = PEERS[kem.name].encapsulate(publicKey);
    equal(kem.decapsulate(cipherText, secretKey), sharedSecret);
  }
}

export function weSend(kem) {
  for (let i = 0; i < EXCHANGES; i++) {
    const { publicKey, secretKey } = PEERS[kem.name].keygen();
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
    equal(PEERS[kem.name].decapsulate(ciphertext, secretKey), sharedSecret);
  }
}

export function secretKeysPassBothWaysAndRejectAlike(kem) {
  for (const { publicKey, secretKey } of [kem.keygen(), PEERS[kem.name].keygen()]) {
    const { ciphertext } = kem.encapsulate(publicKey);
    for (const c of [ciphertext, altered(ciphertext, 0), altered(ciphertext, -1)]) {
      equal(kem.decapsulate(c, secretKey), PEERS[kem.name].decapsulate(c, secretKey));
    }
  }
}
