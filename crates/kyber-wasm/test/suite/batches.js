// A batch equals a loop, at counts around a group of 8 and a piece of 64.

import { altered, equal, stream, times, using, withRandomness } from "./support.js";

const COUNTS = [0, 1, 6, 7, 8, 9, 64, 65, 135];

export function equalLoops(kem) {
  const read = stream("batches");
  const most = Math.max(...COUNTS);
  const [seeds, messages] = [64, 32].map((length) => times(most, () => read(length)));
  const keys = seeds.map((seed) => kem.keygen(seed));
  const publicKeys = keys.map((key) => key.publicKey);
  const sent = times(most, (i) => kem.encapsulateDeterministic(publicKeys[i], messages[i]));
  // Some ciphertexts are altered, and some keys are seeds.
  const ciphertexts = sent.map(({ ciphertext }, i) => (i % 3 ? ciphertext : altered(ciphertext, i)));
  const secretKeys = keys.map(({ secretKey }, i) => (i % 5 === 1 ? seeds[i] : secretKey));
  const received = times(most, (i) => kem.decapsulate(ciphertexts[i], keys[i].secretKey));

  for (const count of COUNTS) {
    const first = (items) => items.slice(0, count);
    equal(kem.keygenBatch(first(seeds)), first(keys));
    const drawnKeys = withRandomness(first(seeds), () => kem.keygenBatch(count));
    equal(drawnKeys, first(keys));
    const drawnSent = withRandomness(first(messages), () => kem.encapsulateBatch(first(publicKeys)));
    equal(drawnSent, first(sent));
    equal(kem.decapsulateBatch(first(ciphertexts), first(secretKeys)), first(received));
  }
}

export function equalLoopsUnderPreparedKeys(kem) {
  const read = stream("prepared batches");
  const { publicKey, secretKey } = kem.keygen(read(64));
  const messages = times(Math.max(...COUNTS), () => read(32));
  const sent = messages.map((m) => kem.encapsulateDeterministic(publicKey, m));
  const ciphertexts = sent.map(({ ciphertext }, i) => (i % 3 ? ciphertext : altered(ciphertext, i)));
  const received = ciphertexts.map((c) => kem.decapsulate(c, secretKey));

  for (const count of COUNTS) {
    const first = (items) => items.slice(0, count);
    const drawn = using(kem.preparePublicKey(publicKey), (key) =>
      withRandomness(first(messages), () => key.encapsulateBatch(count)),
    );
    equal(drawn, first(sent));
    const secrets = using(kem.prepareSecretKey(secretKey), (key) => key.decapsulateBatch(first(ciphertexts)));
    equal(secrets, first(received));
  }
}

export function everyResultOwnsItsBuffer(kem) {
  const keys = kem.keygenBatch(2);
  const sent = kem.encapsulateBatch(keys.map((key) => key.publicKey));
  const results = [...keys, ...sent].flatMap(Object.values);
  results.push(kem.decapsulate(sent[0].ciphertext, keys[0].secretKey), kem.getPublicKey(keys[0].secretKey));
  for (const bytes of results) {
    equal([bytes.constructor === Uint8Array, bytes.buffer.byteLength], [true, bytes.length]);
  }
  equal(new Set(results.map((bytes) => bytes.buffer)).size, 10);
}

export function inputsMayBeViewsAndStayUnchanged(kem) {
  const read = stream("views");
  const seed = read(100).subarray(3, 67);
  const { publicKey, secretKey } = kem.keygen(seed);
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  const packet = Uint8Array.of(7, ...ciphertext, ...secretKey, 7);
  const before = packet.slice();
  equal(
    kem.decapsulate(packet.subarray(1, 1 + ciphertext.length), packet.subarray(1 + ciphertext.length, -1)),
    sharedSecret,
  );
  equal(packet, before);
  equal(kem.keygen(seed.slice()), { publicKey, secretKey });
}
