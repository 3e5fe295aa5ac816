// The packed tarball, installed in a copy of app/ and used as its users will.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import * as vite from "vite";
import { launch } from "../scripts/chromium.js";
import { serve } from "../scripts/serve.js";
import { app, run, source, success } from "./installed.js";

const dist = join(app, "node_modules/kyber-wasm/dist");
const browser = await launch();
after(() => browser.close());

/** Runs a module that has `kyber`, `exchange` and `assert`, and returns the value of its `result`. */
function inNode(code, ...flags) {
  const imports = `import * as kyber from "kyber-wasm"; import { exchange } from "./exchange.js";`;
  const module = `${imports} import assert from "node:assert/strict"; ${code}; console.log(JSON.stringify(result));`;
  return JSON.parse(run(process.execPath, ...flags, "--input-type=module", "--eval", module));
}

/** Checks the exchanges of a page and of its worker, and that they fetched only the one module. */
async function checkPage(url, simd, prepare) {
  const context = await browser.newContext();
  const modules = [];
  context.on("request", (request) => modules.push(...(request.url().match(/simd|scalar/) ?? [])));
  await prepare?.(context);
  const page = await context.newPage();
  await page.goto(url);
  assert.deepEqual(await page.evaluate(() => globalThis.results), [success(simd), success(simd)]);
  assert.deepEqual(new Set(modules), new Set([simd ? "simd" : "scalar"]));
  await context.close();
}

async function served(t, folder) {
  const server = await serve(folder);
  t.after(server.close);
  return server.url;
}

test("the SIMD module is at most 60 KiB gzipped", (t) => {
  const size = (name) => gzipSync(readFileSync(join(dist, name))).length;
  t.diagnostic(`gzipped bytes: SIMD ${size("simd.wasm")}, scalar ${size("scalar.wasm")}`);
  assert.ok(size("simd.wasm") <= 60 * 1024);
});

test("the tarball has its manual and licences, and no path of the builder's", () => {
  assert.deepEqual(readdirSync(join(dist, "..")).sort(), ["README.md", "dist", "package.json"]);
  const files = readdirSync(dist);
  assert.ok(files.includes("LICENSE-MIT") && files.includes("LICENSE-APACHE"));
  for (const name of files) {
    const bytes = readFileSync(join(dist, name));
    assert.ok(!bytes.includes(source) && !bytes.includes(join(homedir(), ".")), name);
  }
});

test("the types hold in a strict project, for Node's resolution and a bundler's", () => {
  for (const module of ["nodenext", "preserve"]) {
    const options = ["--strict", "--noEmit", "--target", "es2022", "--module", module];
    run(process.execPath, join(source, "node_modules/typescript/bin/tsc"), ...options, "typed.ts");
  }
});

test("Node", () => {
  assert.deepEqual(inNode("const result = await exchange(kyber)"), success(true));
});

test("Node, from CommonJS and in a worker thread", () => {
  const code = `require("./exchange.js").exchange(require("kyber-wasm")).then((result) => console.log(JSON.stringify(result)))`;
  const inWorker = `new (require("node:worker_threads").Worker)(${JSON.stringify(code)}, { eval: true })`;
  assert.deepEqual(JSON.parse(run(process.execPath, "--eval", inWorker)), success(true));
});

test("Node takes a Buffer, and an array of another realm", () => {
  const code = `
    import vm from "node:vm";
    await kyber.init();
    const seeds = [new Uint8Array(64), Buffer.alloc(64), vm.runInNewContext("new Uint8Array(64)")];
    const result = new Set(seeds.map((seed) => String(kyber.mlKem768.keygen(seed).secretKey))).size`;
  assert.equal(inNode(code), 1);
});

// V8 on x86-64 has no wasm SIMD without SSE4.1.
test("Node without SIMD falls back", {
  skip: process.arch !== "x64" && "SIMD can be turned off only on x86-64",
}, () => {
  const code = `
    await assert.rejects(kyber.init({ module: import.meta.resolve("kyber-wasm/simd.wasm") }), /cannot load.*CompileError/);
    const result = await exchange(kyber)`;
  assert.deepEqual(inNode(code, "--no-enable-sse4-1"), success(false));
});

test("init takes bytes, a Module or a Response", () => {
  const bytes = `(await import("node:fs")).readFileSync(new URL(import.meta.resolve("kyber-wasm/scalar.wasm")))`;
  const response = `new Response(${bytes}, { headers: { "content-type": "application/wasm" } })`;
  for (const module of [bytes, `new WebAssembly.Module(${bytes})`, response]) {
    assert.deepEqual(inNode(`const result = await exchange(kyber, { module: ${module} })`), success(false));
  }
});

test("init names what is wrong, can be tried again, and loads once", () => {
  const code = `
    assert.throws(() => kyber.mlKem768.keygen(), /await init\\(\\) first/);
    await assert.rejects(kyber.init("simd.wasm"), /TypeError.*takes options.*of type string/);
    await assert.rejects(kyber.init({ module: new URL("absent.wasm", import.meta.url) }), /cannot load .*absent.wasm.*ENOENT/);
    await assert.rejects(kyber.init({ module: new Uint8Array(8) }), /cannot load the given module: CompileError/);
    await assert.rejects(kyber.init({ module: new Response("", { status: 404 }) }), /cannot load/);
    crypto.getRandomValues = undefined;
    await assert.rejects(kyber.init(), /needs WebAssembly and crypto.getRandomValues/);
    delete crypto.getRandomValues;
    const [first, second] = await Promise.all([kyber.init(), kyber.init({ simd: false })]);
    assert.equal(first, second);
    const result = await exchange(kyber)`;
  assert.deepEqual(inNode(code), success(true));
});

test("a batch that the memory cannot hold is refused, and the module goes on", () => {
  const code = `
    await kyber.init();
    assert.throws(() => kyber.mlKem768.keygenBatch(10_000), /RangeError.*a batch of 10000 does not fit/);
    const result = await exchange(kyber)`;
  assert.deepEqual(inNode(code, "--wasm-max-mem-pages=64"), success(true));
});

test("a plain page and its Worker, under a strict content security policy", async (t) => {
  await checkPage(`${await served(t, app)}plain.html`, true);
});

// Chromium cannot be started without SIMD, so its answer to the probe is replaced.
test("a plain page and its Worker fall back", async (t) => {
  const withoutSimd = (context) =>
    context.route("**/exchange.js", (route) =>
      route.fulfill({
        contentType: "text/javascript",
        body: `WebAssembly.validate = () => false; ${readFileSync(join(app, "exchange.js"))}`,
      }),
    );
  await checkPage(`${await served(t, app)}plain.html`, false, withoutSimd);
});

test("Vite's build, which gives no warning", async (t) => {
  const warnings = [];
  const warn = (message) => warnings.push(message);
  await vite.build({
    root: app,
    logLevel: "warn",
    customLogger: { ...vite.createLogger("error"), warn, warnOnce: warn },
  });
  assert.deepEqual(warnings, []);
  await checkPage(await served(t, join(app, "dist")), true);
});

test("Vite's development server", async (t) => {
  const server = await vite.createServer({ root: app, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await checkPage(server.resolvedUrls.local[0], true);
});
