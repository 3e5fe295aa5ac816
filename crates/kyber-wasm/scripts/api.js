// Compares the built package's public interface with its snapshot, or with --update rewrites the snapshot.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { API, SymbolFlags } from "typescript/sync";

const folder = resolve(import.meta.dirname, "..");
const snapshot = resolve(folder, "../../checks/api/kyber-wasm.txt");
const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`kyber-wasm: ${message}`);
  process.exit(1);
}

/**
 * A line for each file of the exports map, in its order, since the first condition that matches wins.
 *
 * @param {string} path
 * @param {string | object} target
 * @returns {string[]}
 */
function exportedFiles(path, target) {
  if (typeof target !== "string") {
    return Object.entries(target).flatMap(([key, inner]) => exportedFiles(`${path}["${key}"]`, inner));
  }
  return existsSync(join(folder, target)) ? [`${path} = ${target}`] : fail(`${target} is missing: npm run build`);
}

/**
 * The declaration of each name that `file` exports, without comments. Every line begins with that name, so that the
 * members of two interfaces never look alike.
 *
 * @param {string} file
 */
function exportedDeclarations(file) {
  const api = new API();
  const { checker } = api.createProgram([file], { types: [] }).getProject();
  const module = checker.getSymbolOfSourceFile(file) ?? fail(`${file} is not a module`);
  const exports = [...checker.getExportsOfModule(module)].sort((a, b) => (a.name < b.name ? -1 : 1));
  const lines = exports.flatMap((exported) => {
    const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    return symbol.declarations
      .flatMap((declaration) => declaration.resolve() ?? fail(`cannot read the declaration of ${exported.name}`))
      .flatMap((node) => api.printer.printNode(node).split("\n"))
      .map((line) => `${exported.name.padEnd(20)} ${line}`);
  });
  api.close();
  return lines;
}

const option = process.argv.slice(2).join(" ");
if (option !== "" && option !== "--update") {
  fail("usage: npm run api [-- --update]");
}

const files = exportedFiles("exports", manifest.exports);
const declarations = exportedDeclarations(join(folder, manifest.types));
// A type-only export has the same declaration as a value, so the values are listed too.
const values = Object.keys(await import(manifest.name)).map((name) => `value ${name}`);
const found = [files, values, declarations].map((lines) => `${lines.join("\n")}\n`).join("\n");

if (option === "--update") {
  writeFileSync(snapshot, found);
} else {
  try {
    execFileSync("diff", ["--unified", snapshot, "-"], { input: found, stdio: ["pipe", "inherit", "inherit"] });
  } catch (error) {
    fail(`${error}\nIf docs/compatibility.md allows this change of the public interface, run: npm run api -- --update`);
  }
}
