// The real generator, and one that fails. The known answers show that each drawn byte goes where it should.

import { equal, throws, using, withGenerator } from "./support.js";

const distinct = (items) => new Set(items.map(String)).size;

export function batchesDrawMoreThanOneCallGives(kem) {
  // 1,024 seeds or 2,048 messages are the 65,536 bytes of one call. The last few of each would repeat if undrawn.
  const keys = kem.keygenBatch(1030);
  equal(distinct(keys.map(({ secretKey }) => secretKey.subarray(-32))), 1030);
  const sent = using(kem.preparePublicKey(keys[0].publicKey), (key) => key.encapsulateBatch(2060));
  equal(distinct(sent.map(({ sharedSecret }) => sharedSecret)), 2060);
}

export function aFailingGeneratorGivesNoResult(kem) {
  const { publicKey, secretKey } = kem.keygen();
  const fail = () => {
    throw new Error("no entropy");
  };
  using(kem.preparePublicKey(publicKey), (key) => {
    const calls = [kem.keygen, () => kem.keygenBatch(9), () => kem.encapsulate(publicKey), () => key.encapsulate()];
    for (const call of calls) {
      throws(() => withGenerator(fail, call), Error, "no entropy");
    }
    const { ciphertext, sharedSecret } = key.encapsulate();
    equal(kem.decapsulate(ciphertext, secretKey), sharedSecret);
  });
}
