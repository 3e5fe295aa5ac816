// ML-KEM (FIPS 203) and round-3 Kyber. `types.ts` is the interface, `kem.ts` and `prepared.ts` implement it
// over `table.ts`, and `bindings.js` is what wasm-bindgen makes of `src/lib.rs`.
// Cloudflare Workers enter through `workerd.ts`.

import { Algorithm } from "./bindings.js";
import { createKem } from "./kem.js";
import type { Kem } from "./types.js";

export { InvalidKeyError } from "./checks.js";
export { init } from "./load.js";
export type * from "./types.js";

/** ML-KEM-512 (FIPS 203), security category 1. */
export const mlKem512: Kem = createKem("ML-KEM-512", Algorithm.MlKem512, 2);

/** ML-KEM-768 (FIPS 203), security category 3: NIST's recommended default. */
export const mlKem768: Kem = createKem("ML-KEM-768", Algorithm.MlKem768, 3);

/** ML-KEM-1024 (FIPS 203), security category 5. */
export const mlKem1024: Kem = createKem("ML-KEM-1024", Algorithm.MlKem1024, 4);

/** Round-3 Kyber512 (version 3.02), for existing keys and peers. Prefer {@link mlKem512}. */
export const kyber512: Kem = createKem("Kyber512", Algorithm.Kyber512, 2);

/** Round-3 Kyber768 (version 3.02), for existing keys and peers. Prefer {@link mlKem768}. */
export const kyber768: Kem = createKem("Kyber768", Algorithm.Kyber768, 3);

/** Round-3 Kyber1024 (version 3.02), for existing keys and peers. Prefer {@link mlKem1024}. */
export const kyber1024: Kem = createKem("Kyber1024", Algorithm.Kyber1024, 4);
