// Builds dist/: the two modules, their bindings, and js/ compiled.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";

const packageFolder = resolve(import.meta.dirname, "..");
const repository = resolve(packageFolder, "../..");
const targetFolder = resolve(process.env.CARGO_TARGET_DIR ?? join(repository, "target"), "wasm");
const dist = join(packageFolder, "dist");
const tsc = join(packageFolder, "node_modules/typescript/bin/tsc");

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`kyber-wasm: ${message}`);
  process.exit(1);
}

/** @param {string} program @param {string[]} args @param {Record<string, string>} [env] */
function run(program, args, env) {
  try {
    // Only to standard error, since `npm pack --json` runs this.
    execFileSync(program, args, { cwd: packageFolder, env: { ...process.env, ...env }, stdio: ["ignore", 2, 2] });
  } catch {
    fail(`this failed: ${program} ${args.join(" ")}`);
  }
}

function checkTools() {
  let libraries;
  try {
    libraries = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  } catch {
    fail("the build needs Rust: see https://rustup.rs");
  }
  if (!existsSync(libraries.trim())) {
    fail(`the build needs Rust's wasm target: rustup target add ${TARGET}`);
  }
  if (!existsSync(tsc)) {
    fail("the build needs TypeScript: npm ci");
  }
}

/**
 * Builds `dist/NAME.wasm`, and returns its bindings.
 *
 * @param {string} name
 * @param {string[]} flags For the compiler.
 * @param {string[]} options For Cargo.
 */
function buildModule(name, flags, options) {
  // A second round of LTO, in the linker, drops the panic messages that the first has made unused.
  const rustflags = [...flags, "-Clinker-plugin-lto"];
  // Cargo keeps builds with different flags apart, and shares the macros among them.
  const build = ["build", "--locked", "--profile", "wasm", "--target", TARGET, "--target-dir", targetFolder];
  run("cargo", [...build, ...options], { CARGO_ENCODED_RUSTFLAGS: rustflags.join("\x1f") });

  const module = join(targetFolder, TARGET, "wasm/kyber_wasm.wasm");
  const bindgen = ["--locked", "--manifest-path", "bindgen/Cargo.toml", "--target-dir", targetFolder];
  run("cargo", ["run", ...bindgen, "--", module, dist]);
  renameSync(join(dist, "bindings_bg.wasm"), join(dist, `${name}.wasm`));
  rmSync(join(dist, "bindings_bg.wasm.d.ts"));
  return readFileSync(join(dist, "bindings.js"), "utf8");
}

checkTools();
rmSync(dist, { recursive: true, force: true });
// The SIMD module takes none of its arithmetic from kyber-core, so there that crate may be small.
const smallCore = ["--config", 'profile.wasm.package.kyber-core.opt-level="s"'];
if (buildModule("simd", ["-Ctarget-feature=+simd128"], smallCore) !== buildModule("scalar", [], [])) {
  fail("the two modules need different bindings, but the package has room for one");
}
run(process.execPath, [tsc]);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(join(repository, licence), join(dist, licence));
}
