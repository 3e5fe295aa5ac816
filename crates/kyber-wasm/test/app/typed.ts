// This must compile against the installed package, and each marked line must not.

import { InvalidKeyError, init, type Kem, type KeyPair, kyber512, mlKem768 } from "kyber-wasm";

export const simd: boolean = (await init({ module: new URL("simd.wasm", import.meta.url) })).simd;
export const kems: Kem[] = [mlKem768, kyber512];
export const index: number | undefined = new InvalidKeyError("").index;

const { publicKey, secretKey }: KeyPair = mlKem768.keygen();
using key = mlKem768.prepareSecretKey(secretKey);
const secret = key.decapsulate(mlKem768.encapsulate(publicKey).ciphertext);
await crypto.subtle.importKey("raw", secret, "AES-GCM", false, ["encrypt"]);

// @ts-expect-error: a string is not bytes
mlKem768.encapsulate("key");
// @ts-expect-error: a secret key does not encapsulate
key.encapsulate();
