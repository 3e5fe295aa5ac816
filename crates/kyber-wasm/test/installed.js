// Installs the packed tarball in a copy of app/, which is removed when the importing file's tests end.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { ml_kem768 } from "@noble/post-quantum/ml-kem.js";

export const source = resolve(import.meta.dirname, "..");
export const app = mkdtempSync(join(tmpdir(), "kyber-wasm-"));
export const run = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: "utf8", stdio: "pipe" });

after(() => rmSync(app, { recursive: true }));
cpSync(join(source, "test/app"), app, { recursive: true });
writeFileSync(join(app, "package.json"), '{ "type": "module" }');
// Without scripts, since a new build would replace dist/ under the other tests.
const tarball = run("npm", "pack", "--ignore-scripts", source).trim();
run("npm", "install", "--offline", `./${tarball}`);

/** The key pair that app/exchange.js derives, by another implementation. */
export const knownKeys = ml_kem768.keygen(Uint8Array.from({ length: 64 }, (_, i) => i));

/** What app/exchange.js returns when all is well. */
export const success = (simd) => ({ simd, agreed: true, publicKey: [...knownKeys.publicKey] });
