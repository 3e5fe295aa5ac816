// The life of a prepared key. Its results are checked with the known answers and the batches.

import { equal, throws } from "./support.js";

export function disposalIsFinalAndRepeatable(kem) {
  const { publicKey, secretKey } = kem.keygen();
  for (const dispose of ["dispose", Symbol.dispose]) {
    const [sender, receiver] = [kem.preparePublicKey(publicKey), kem.prepareSecretKey(secretKey)];
    const { ciphertext, sharedSecret } = sender.encapsulate();
    equal(receiver.decapsulate(ciphertext), sharedSecret);
    for (const key of [sender, receiver, sender, receiver]) {
      key[dispose]();
    }
    const message = `${kem.name}: the prepared key has been disposed of`;
    throws(() => sender.encapsulate(), Error, message);
    throws(() => sender.encapsulateBatch(2), Error, message);
    throws(() => receiver.decapsulate(ciphertext), Error, message);
    throws(() => receiver.decapsulateBatch([]), Error, message);
  }
}

export function keysOutliveTheirBytesAndEachOther(kem) {
  const pairs = kem.keygenBatch(40).map(({ publicKey, secretKey }) => {
    const pair = [kem.preparePublicKey(publicKey), kem.prepareSecretKey(secretKey)];
    publicKey.fill(0);
    secretKey.fill(0);
    return pair;
  });
  for (const [sender, receiver] of pairs) {
    const { ciphertext, sharedSecret } = sender.encapsulate();
    equal(receiver.decapsulate(ciphertext), sharedSecret);
    sender.dispose();
    receiver.dispose();
  }
}
