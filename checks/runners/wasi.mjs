// Runs a wasm32-wasip1 program in Node, without files or environment: wasi.mjs PROGRAM [ARGUMENT…]

import { readFile } from "node:fs/promises";
import process from "node:process";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const program = await WebAssembly.compile(await readFile(args[0]));
const system = new WASI({ version: "preview1", args, returnOnExit: true });

// An old wasi-libc leaves some thread functions undefined. The tests start no threads.
const undefinedSymbols = WebAssembly.Module.imports(program)
  .filter(({ module }) => module === "env")
  .map(({ name }) => [
    name,
    () => {
      throw new Error(`${args[0]} called ${name}, which its libc does not define`);
    },
  ]);

const imports = {
  wasi_snapshot_preview1: system.wasiImport,
  env: Object.fromEntries(undefinedSymbols),
};
process.exitCode = system.start(await WebAssembly.instantiate(program, imports));
