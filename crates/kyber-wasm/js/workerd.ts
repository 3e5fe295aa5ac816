// The entry for Cloudflare Workers, which bundlers choose by the export condition `workerd`. A Worker may not
// compile WebAssembly from bytes, so this `init` imports the module, which the runtime compiles.

import { loadOnce } from "./load.js";
import type { InitOptions, Loaded } from "./types.js";

export * from "./index.js";

export function init(options: InitOptions = {}): Promise<Loaded> {
  return loadOnce(options, importModule);
}

/** The imports are dynamic, so that a Worker which passes its own module runs without these files. */
async function importModule(simd: boolean): Promise<WebAssembly.Module> {
  return (simd ? await import("./simd.wasm") : await import("./scalar.wasm")).default;
}
