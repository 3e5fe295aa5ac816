/// <reference lib="esnext.disposable" preserve="true" />

/** A `Uint8Array` with an `ArrayBuffer` of its own, so spelled for every version of TypeScript. */
export type Bytes = ReturnType<typeof Uint8Array.of>;

export interface KeyPair {
  publicKey: Bytes;
  /** The expanded form of FIPS 203: ŝ ‖ ek ‖ H(ek) ‖ z. */
  secretKey: Bytes;
}

export interface Encapsulation {
  /** To be sent to the owner of the key. */
  ciphertext: Bytes;
  /** To be kept. */
  sharedSecret: Bytes;
}

/** Lengths in bytes. */
export interface Lengths {
  readonly publicKey: number;
  readonly secretKey: number;
  readonly ciphertext: number;
  readonly sharedSecret: number;
  readonly seed: number;
}

/**
 * One algorithm. Wherever a secret key is taken, it may be the expanded form or the 64-byte seed.
 *
 * A wrong type throws a `TypeError`, a wrong length a `RangeError`, and an invalid key an `InvalidKeyError`.
 *
 * Later releases may add members to the interfaces of this package, so they are not for implementing.
 */
export interface Kem {
  /** The name in the specification, such as `ML-KEM-768` or `Kyber768`. */
  readonly name: string;
  readonly lengths: Lengths;

  /** Generates a key pair, or derives that of `seed`: 64 bytes, d ‖ z, from a cryptographic generator. */
  keygen(seed?: Uint8Array): KeyPair;

  /** Makes a fresh secret, and the ciphertext that carries it to the owner of `publicKey`. */
  encapsulate(publicKey: Uint8Array): Encapsulation;

  /**
   * Encapsulates with the given 32 bytes in place of random ones, for tests and protocols that derive them.
   *
   * **Whoever knows or can guess `randomness` knows the secret.** Never use a value twice.
   */
  encapsulateDeterministic(publicKey: Uint8Array, randomness: Uint8Array): Encapsulation;

  /** Recovers the secret. A ciphertext that was altered, or made for another key, gives an unrelated one. */
  decapsulate(ciphertext: Uint8Array, secretKey: Uint8Array): Bytes;

  /** The public half of the pair. */
  getPublicKey(secretKey: Uint8Array): Bytes;

  /** Generates a number of key pairs, or derives the pair of each seed. */
  keygenBatch(countOrSeeds: number | readonly Uint8Array[]): KeyPair[];

  /** Encapsulates once to each key. */
  encapsulateBatch(publicKeys: readonly Uint8Array[]): Encapsulation[];

  /** Decapsulates each ciphertext with the key at the same index. */
  decapsulateBatch(ciphertexts: readonly Uint8Array[], secretKeys: readonly Uint8Array[]): Bytes[];

  /** Does once the work that every encapsulation to `publicKey` would repeat. Dispose of the result. */
  preparePublicKey(publicKey: Uint8Array): PreparedPublicKey;

  /** Does once the work that every decapsulation with `secretKey` would repeat. Dispose of the result. */
  prepareSecretKey(secretKey: Uint8Array): PreparedSecretKey;
}

/** A key that is held in the module's memory. `using` disposes of it too. */
export interface PreparedKey extends Disposable {
  /** Frees the key, and wipes it if it is secret. Any later use throws, but disposing again does not. */
  dispose(): void;
}

export interface PreparedPublicKey extends PreparedKey {
  encapsulate(): Encapsulation;
  encapsulateBatch(count: number): Encapsulation[];
}

export interface PreparedSecretKey extends PreparedKey {
  decapsulate(ciphertext: Uint8Array): Bytes;
  decapsulateBatch(ciphertexts: readonly Uint8Array[]): Bytes[];
}

export interface InitOptions {
  /** `false` takes the scalar build even where SIMD is there. */
  simd?: boolean;
  /** Loads this in place of the file beside the script: a URL, a `Response`, bytes or a `WebAssembly.Module`. */
  module?: string | object;
}

export interface Loaded {
  /** Whether the SIMD build is the one that was loaded. */
  readonly simd: boolean;
}
