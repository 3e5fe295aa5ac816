// Choosing, fetching and starting the module.

import instantiate, { has_simd, type InitInput } from "./bindings.js";
import { describe } from "./checks.js";
import { Table } from "./table.js";
import type { InitOptions, Loaded } from "./types.js";

// biome-ignore format: a line for each section
const SMALLEST_SIMD_MODULE = Uint8Array.of(
  0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0,           // "\0asm", version 1
  1, 4, 1, 0x60, 0, 0,                          // one type: no parameters, no results
  3, 2, 1, 0,                                   // one function, of that type
  10, 9, 1, 7, 0, 0x41, 0, 0xfd, 0x10, 0x1a, 11, // its code: i32.const 0, i16x8.splat, drop, end
);

/** The little of Node that is used. It is not imported, so that no bundler looks for it. */
interface NodeGlobals {
  process?: { getBuiltinModule?(name: "fs/promises"): { readFile(path: URL): Promise<BufferSource> } };
}

/** Finds the package's own SIMD or scalar module. */
type Finder = (simd: boolean) => URL | Promise<WebAssembly.Module>;

const REMEDY = "Pass kyber-wasm/simd.wasm yourself, as init({ module }); in a Cloudflare Worker, import that file.";

let loading: Promise<Loaded> | undefined;
let table: Table | undefined;

/**
 * Loads the SIMD build, or the scalar one where the engine has no SIMD. Await it before any other call.
 *
 * Later calls give the result of the first, whatever their options. After a failure, it can be tried again.
 */
export function init(options: InitOptions = {}): Promise<Loaded> {
  return loadOnce(options, urlBesideScript);
}

export function loadOnce(options: InitOptions, find: Finder): Promise<Loaded> {
  loading ??= load(options, find).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** The table of the loaded module. */
export function loadedTable(): Table {
  if (table === undefined) {
    throw new Error("kyber-wasm: the module is not loaded; await init() first");
  }
  return table;
}

async function load(options: InitOptions, find: Finder): Promise<Loaded> {
  if (describe(options) !== describe({})) {
    throw new TypeError(`kyber-wasm: init takes options such as { module }, but its argument is ${describe(options)}`);
  }
  if (typeof WebAssembly === "undefined" || typeof globalThis.crypto?.getRandomValues !== "function") {
    throw new Error("kyber-wasm needs WebAssembly and crypto.getRandomValues, and one is missing here");
  }
  const source = options.module ?? (await findOwnModule(options.simd ?? true, find));
  try {
    const { memory } = await instantiate({ module_or_path: await readIfFile(source) });
    table = new Table(memory);
  } catch (cause) {
    const what = typeof source === "string" || source instanceof URL ? source : "the given module";
    throw new Error(`kyber-wasm: cannot load ${what}: ${cause}${options.module ? "" : `. ${REMEDY}`}`, { cause });
  }
  return Object.freeze({ simd: has_simd() });
}

async function findOwnModule(simd: boolean, find: Finder): Promise<URL | WebAssembly.Module> {
  try {
    return await find(simd && WebAssembly.validate(SMALLEST_SIMD_MODULE));
  } catch (cause) {
    throw new Error(`kyber-wasm: cannot find its module: ${cause}. ${REMEDY}`, { cause });
  }
}

function urlBesideScript(simd: boolean): URL {
  try {
    // Bundlers find the files by this very pattern.
    return simd ? new URL("./simd.wasm", import.meta.url) : new URL("./scalar.wasm", import.meta.url);
  } catch (cause) {
    throw new Error("import.meta.url is undefined here, or is not the address of a file", { cause });
  }
}

/** Node's `fetch` does not read files. */
async function readIfFile(source: string | object): Promise<InitInput> {
  const url = typeof source === "string" && source.startsWith("file:") ? new URL(source) : source;
  if (url instanceof URL && url.protocol === "file:") {
    const files = (globalThis as NodeGlobals).process?.getBuiltinModule?.("fs/promises");
    return files?.readFile(url) ?? url;
  }
  return source;
}
