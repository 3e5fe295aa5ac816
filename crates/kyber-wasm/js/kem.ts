// The operations of one algorithm. A single call is a batch of one.

import * as wasm from "./bindings.js";
import { type Argument, Checks, RANDOMNESS_LENGTH, SEED_LENGTH } from "./checks.js";
import { loadedTable } from "./load.js";
import { PublicKey, readEncapsulations, SecretKey } from "./prepared.js";
import type { Table } from "./table.js";
import type { Bytes, Encapsulation, Kem, KeyPair, Lengths } from "./types.js";

type Cells = readonly Uint8Array[];

/** FIPS 203, Table 3. */
function lengthsOf(rank: number): Lengths {
  const [du, dv] = rank === 4 ? [11, 5] : [10, 4];
  return Object.freeze({
    publicKey: 384 * rank + 32,
    secretKey: 768 * rank + 96,
    ciphertext: 32 * (du * rank + dv),
    sharedSecret: 32,
    seed: SEED_LENGTH,
  });
}

export function createKem(name: string, algorithm: wasm.Algorithm, rank: number): Kem {
  const lengths = lengthsOf(rank);
  const check = new Checks(name, lengths);
  const taggedKeyLength = 1 + lengths.secretKey;
  let instance: wasm.Kem | undefined;

  /** Runs `work` on a table. A key that the module refuses is reported as `key`, with its index if `isBatch`. */
  function call<T>(
    key: Argument,
    isBatch: boolean,
    rows: number,
    width: number,
    work: (kem: wasm.Kem, table: Table) => T,
  ): T {
    try {
      return loadedTable().use(rows, width, (table) => {
        instance ??= new wasm.Kem(algorithm);
        return work(instance, table);
      });
    } catch (thrown) {
      if (!(thrown instanceof wasm.Refusal)) {
        throw thrown;
      }
      const error = check.invalidKey(key, thrown.unreduced, isBatch ? thrown.row : undefined);
      thrown.free();
      throw error;
    }
  }

  function keygen(count: number, seeds?: Cells): KeyPair[] {
    const secretKeys = call("seed", false, count, SEED_LENGTH + lengths.secretKey, (kem, table) => {
      table.write(SEED_LENGTH, seeds);
      kem.generate(table.handle, count);
      return table.read(lengths.secretKey);
    });
    const start = 384 * rank;
    return secretKeys.map((secretKey) => ({ publicKey: secretKey.slice(start, start + lengths.publicKey), secretKey }));
  }

  function encapsulate(isBatch: boolean, publicKeys: Cells, randomness?: Cells): Encapsulation[] {
    const width = RANDOMNESS_LENGTH + lengths.publicKey + lengths.ciphertext + lengths.sharedSecret;
    return call("publicKey", isBatch, publicKeys.length, width, (kem, table) => {
      table.write(RANDOMNESS_LENGTH, randomness);
      table.write(lengths.publicKey, publicKeys);
      kem.encapsulate(table.handle, publicKeys.length);
      return readEncapsulations(table, lengths);
    });
  }

  function decapsulate(isBatch: boolean, ciphertexts: Cells, secretKeys: Cells): Bytes[] {
    if (ciphertexts.length !== secretKeys.length) {
      throw new RangeError(
        `${name}: ciphertexts and secretKeys must be as many, but are ${ciphertexts.length} and ${secretKeys.length}`,
      );
    }
    const width = taggedKeyLength + lengths.ciphertext + lengths.sharedSecret;
    return call("secretKey", isBatch, secretKeys.length, width, (kem, table) => {
      table.writeSecretKeys(lengths.secretKey, secretKeys);
      table.write(lengths.ciphertext, ciphertexts);
      kem.decapsulate(table.handle, secretKeys.length);
      return table.read(lengths.sharedSecret);
    });
  }

  const one = (argument: Argument, value: unknown): Cells => [check.bytes(argument, value)];

  return Object.freeze({
    name,
    lengths,

    keygen: (seed) => keygen(1, seed === undefined ? undefined : one("seed", seed))[0] as KeyPair,

    encapsulate: (publicKey) => encapsulate(false, one("publicKey", publicKey))[0] as Encapsulation,

    encapsulateDeterministic: (publicKey, randomness) =>
      encapsulate(false, one("publicKey", publicKey), one("randomness", randomness))[0] as Encapsulation,

    decapsulate: (ciphertext, secretKey) =>
      decapsulate(false, one("ciphertext", ciphertext), one("secretKey", secretKey))[0] as Bytes,

    getPublicKey(secretKey) {
      const keys = one("secretKey", secretKey);
      return call("secretKey", false, 1, taggedKeyLength + lengths.publicKey, (kem, table) => {
        table.writeSecretKeys(lengths.secretKey, keys);
        kem.public_key(table.handle);
        return table.read(lengths.publicKey)[0] as Bytes;
      });
    },

    keygenBatch(countOrSeeds) {
      if (typeof countOrSeeds === "number") {
        return keygen(check.count(countOrSeeds));
      }
      const seeds = check.list("seed", countOrSeeds);
      return keygen(seeds.length, seeds);
    },

    encapsulateBatch: (publicKeys) => encapsulate(true, check.list("publicKey", publicKeys)),

    decapsulateBatch: (ciphertexts, secretKeys) =>
      decapsulate(true, check.list("ciphertext", ciphertexts), check.list("secretKey", secretKeys)),

    preparePublicKey(publicKey) {
      const keys = one("publicKey", publicKey);
      return call("publicKey", false, 1, lengths.publicKey, (kem, table) => {
        table.write(lengths.publicKey, keys);
        return new PublicKey(check, kem.prepare_public_key(table.handle));
      });
    },

    prepareSecretKey(secretKey) {
      const keys = one("secretKey", secretKey);
      return call("secretKey", false, 1, taggedKeyLength, (kem, table) => {
        table.writeSecretKeys(lengths.secretKey, keys);
        return new SecretKey(check, kem.prepare_secret_key(table.handle));
      });
    },
  } satisfies Kem);
}
