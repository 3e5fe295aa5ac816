// NIST's ACVP cases, from the folder that KYBER_VECTORS names.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { InvalidKeyError, init } from "../dist/index.js";
import { ALGORITHMS } from "./suite/support.js";

await init();

const bytes = (hex) => new Uint8Array(Buffer.from(hex, "hex"));

function accepts(prepare, key) {
  try {
    prepare(bytes(key)).dispose();
    return true;
  } catch (error) {
    assert.ok(error instanceof InvalidKeyError || error instanceof RangeError, error);
    return false;
  }
}

const checks = {
  keyGen: (kem, { d, z, ek, dk }) =>
    assert.deepEqual(kem.keygen(bytes(d + z)), { publicKey: bytes(ek), secretKey: bytes(dk) }),
  encapsulation: (kem, { ek, m, c, k }) =>
    assert.deepEqual(kem.encapsulateDeterministic(bytes(ek), bytes(m)), {
      ciphertext: bytes(c),
      sharedSecret: bytes(k),
    }),
  decapsulation: (kem, { d, z, dk, c, k }) =>
    assert.deepEqual(kem.decapsulate(bytes(c), bytes(d ? d + z : dk)), bytes(k)),
  encapsulationKeyCheck: (kem, { ek, testPassed }) => assert.equal(accepts(kem.preparePublicKey, ek), testPassed),
  decapsulationKeyCheck: (kem, { dk, testPassed }) => assert.equal(accepts(kem.prepareSecretKey, dk), testPassed),
};

test("all 435 ACVP cases", { skip: !process.env.KYBER_VECTORS && "needs KYBER_VECTORS" }, () => {
  let count = 0;
  for (const name of ["keyGen-FIPS203", "encapDecap-FIPS203", "encapDecap-FIPS203-tr1"]) {
    const { testGroups } = JSON.parse(readFileSync(join(process.env.KYBER_VECTORS, `acvp/ML-KEM-${name}.json`)));
    for (const group of testGroups) {
      const kem = ALGORITHMS.find((kem) => kem.name === group.parameterSet);
      for (const item of group.tests) {
        checks[group.function ?? "keyGen"](kem, item);
        count++;
      }
    }
  }
  assert.equal(count, 435);
});
