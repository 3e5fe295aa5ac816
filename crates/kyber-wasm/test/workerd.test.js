// The packed tarball in workerd, the runtime of Cloudflare Workers.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { ml_kem768 } from "@noble/post-quantum/ml-kem.js";
import * as esbuild from "esbuild";
import workerd from "workerd";
import * as inNode from "../dist/index.js";
import { app, knownKeys, success } from "./installed.js";

const WRANGLER_CONDITIONS = ["workerd", "worker", "browser"];

/** A Worker's compatibility date decides whether it has an `import.meta.url`. Neither kind can read a file there. */
const WITHOUT_URL = "2024-09-23";
const WITH_URL = "2026-12-01";

/** Bundles as Wrangler does, which needs a newer Node than these tests: each imported .wasm file stays a module. */
async function bundle(entry, conditions) {
  const outdir = mkdtempSync(join(app, "bundle-"));
  const entryPoints = { main: join(app, entry) };
  const loader = { ".wasm": "copy" };
  const { warnings } = await esbuild.build({ entryPoints, outdir, bundle: true, format: "esm", conditions, loader });
  assert.deepEqual(warnings, []);
  return outdir;
}

/** Serves a Worker on a free loopback port, with no way out to the network, and returns a function that asks it. */
async function start(t, entry, date, conditions = WRANGLER_CONDITIONS) {
  const folder = await bundle(entry, conditions);
  const modules = readdirSync(folder)
    .filter((name) => name.endsWith(".wasm"))
    .map((name) => `(name = "${name}", wasm = embed "${name}")`);
  const config = `
    using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (
          modules = [(name = "main.js", esModule = embed "main.js"), ${modules}],
          compatibilityDate = "${date}",
        )),
        (name = "internet", network = (allow = [])),
      ],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`;
  writeFileSync(join(folder, "config.capnp"), config);

  const options = { cwd: folder, stdio: ["ignore", "ignore", "inherit", "pipe"] };
  const server = spawn(workerd.default, ["serve", "config.capnp", "--control-fd=3"], options);
  const exited = once(server, "exit");
  t.after(() => {
    server.kill("SIGKILL");
    return exited;
  });
  for await (const line of createInterface(server.stdio[3])) {
    const { port } = JSON.parse(line);
    return async (path, request) => (await fetch(`http://127.0.0.1:${port}${path}`, request)).json();
  }
  assert.fail("workerd did not start");
}

for (const date of [WITHOUT_URL, WITH_URL]) {
  test(`workerd ${date}: init() at the top level, and fresh secrets that a peer recovers`, async (t) => {
    const ask = await start(t, "cloudflare.js", date);
    const encapsulate = () => ask("/", { method: "POST", body: knownKeys.publicKey });
    const [first, second] = [await encapsulate(), await encapsulate()];
    assert.notDeepEqual(first.sharedSecret, second.sharedSecret);
    for (const { ciphertext, sharedSecret } of [first, second]) {
      assert.deepEqual([...ml_kem768.decapsulate(Uint8Array.from(ciphertext), knownKeys.secretKey)], sharedSecret);
    }
  });

  for (const [path, simd] of Object.entries({ "/default": true, "/scalar": false, "/module": false })) {
    test(`workerd ${date}: init in several requests at once, ${path}`, async (t) => {
      const ask = await start(t, "cloudflare-options.js", date);
      assert.deepEqual(await Promise.all([ask(path), ask(path)]), [success(simd), success(simd)]);
    });
  }

  test(`workerd ${date}: without the export condition, init() names the remedy, which works`, async (t) => {
    const ask = await start(t, "cloudflare-options.js", date, []);
    const error = await ask("/default");
    assert.match(error, date === WITH_URL ? /cannot load file:.*no such file/ : /import\.meta\.url is undefined/);
    assert.match(error, /^Error: kyber-wasm: .*kyber-wasm\/simd\.wasm.*init\(\{ module \}\)/);
    assert.deepEqual(await ask("/module"), success(false));
  });
}

test("workerd has Node's exports, and its check of the options", async (t) => {
  const ask = await start(t, "cloudflare-options.js", WITH_URL);
  assert.deepEqual(await ask("/exports"), Object.keys(inNode));
  assert.match(await ask("/string"), /TypeError.*takes options.*of type string/);
});
