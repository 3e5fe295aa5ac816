import assert from "node:assert/strict";
import { test } from "node:test";
import { InvalidKeyError, init, mlKem512 as kem } from "../dist/index.js";
import { altered, moduleMemory } from "./suite/support.js";

await init();
const memory = await moduleMemory();

/** Makes 100 calls: each method once, refusals, and the cheapest for the rest. */
function hundredCalls() {
  const { publicKey, secretKey } = kem.keygen();
  const { ciphertext } = kem.encapsulate(publicKey);
  kem.decapsulate(ciphertext, secretKey);
  kem.getPublicKey(secretKey);
  kem.keygenBatch(2);
  kem.encapsulateBatch([publicKey, publicKey]);
  kem.decapsulateBatch([ciphertext, ciphertext], [secretKey, secretKey]);
  assert.throws(() => kem.encapsulate(publicKey.slice().fill(255)), InvalidKeyError);
  assert.throws(() => kem.prepareSecretKey(altered(secretKey, -33)), InvalidKeyError);
  const [sender, receiver] = [kem.preparePublicKey(publicKey), kem.prepareSecretKey(secretKey)];
  sender.encapsulateBatch(8);
  receiver.decapsulateBatch([ciphertext, ciphertext]);
  for (let i = 0; i < 42; i++) {
    receiver.decapsulate(sender.encapsulate().ciphertext);
  }
  kem.encapsulateDeterministic(publicKey, ciphertext.subarray(0, 32));
  sender.dispose();
  receiver.dispose();
}

// Memory grows by 64 KiB, so the smallest leak of the allocator, 16 bytes a round, would show.
test("memory does not grow over a million calls", () => {
  hundredCalls();
  const size = memory.buffer.byteLength;
  for (let round = 0; round < 10_000; round++) {
    hundredCalls();
  }
  assert.equal(memory.buffer.byteLength, size);
});

test("a prepared key that is never disposed of does take memory", () => {
  const size = memory.buffer.byteLength;
  const keys = kem
    .keygenBatch(1)
    .flatMap(({ secretKey }) => Array.from({ length: 100 }, () => kem.prepareSecretKey(secretKey)));
  assert.ok(memory.buffer.byteLength > size, `${keys.length} keys`);
});
