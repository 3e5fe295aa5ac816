// Prints the comparison in Node and in Chromium, as Markdown: main.js [node] [chromium]

import { createRequire } from "node:module";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { launch } from "../scripts/chromium.js";
import { serve } from "../scripts/serve.js";
import { compare } from "./compare.js";

/** pqclean is for Node only. Its installation compiles an addon, and it has a wasm build too. */
function pqcleanPeers() {
  const require = createRequire(import.meta.url);
  const adapt = ({ KEM }) => {
    const kem = new KEM("ml-kem-768");
    return {
      keygen() {
        const { publicKey, privateKey } = kem.keypair();
        return { publicKey, secretKey: privateKey };
      },
      encapsulate(publicKey) {
        const { encryptedKey, key } = kem.generateKey(publicKey);
        return { ciphertext: encryptedKey, sharedSecret: key };
      },
      decapsulate: (ciphertext, secretKey) => kem.decryptKey(secretKey, ciphertext),
    };
  };
  const peers = { "pqclean, wasm": adapt(require("pqclean/wasm")) };
  try {
    peers["pqclean, native addon"] = adapt(require("pqclean/build/Release/node_pqclean.node"));
  } catch (error) {
    console.log(`LEFT OUT: pqclean's native addon: ${error.message.split("\n")[0]}\n`);
  }
  return peers;
}

const engines = {
  node: async () => [`Node ${process.version}`, await compare(pqcleanPeers())],

  async chromium() {
    const [browser, server] = [await launch(), await serve(resolve(import.meta.dirname, ".."))];
    try {
      const page = await browser.newPage();
      await page.goto(`${server.url}bench/`);
      const rows = await page.evaluate(async () => (await import("/bench/compare.js")).compare());
      return [`Chromium ${browser.version()}`, rows];
    } finally {
      server.close();
      await browser.close();
    }
  },
};

function print(engine, rows) {
  const line = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  const ours = rows.filter(({ name }) => name === "kyber-wasm");
  line(`${engine}, µs (times ours)`, ...ours.slice(0, 3).map(({ operation }) => operation));
  console.log("|---|--:|--:|--:|");
  for (const contender of new Set(rows.map(({ name }) => name))) {
    const times = rows.filter(({ name }) => name === contender).map(({ time }) => time);
    const ratio = (i) => (contender === "kyber-wasm" ? "" : ` (${(times[i] / ours[i].time).toFixed(1)}×)`);
    line(contender, ...[0, 1, 2].map((i) => times[i].toFixed(1) + ratio(i)));
  }
  console.log(
    `\n${ours
      .slice(3)
      .map(({ operation, time }) => `- ${operation}: ${time.toFixed(1)}\n`)
      .join("")}`,
  );
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(engines);
if (!chosen.every((name) => Object.hasOwn(engines, name))) {
  console.error("usage: main.js [node] [chromium]");
  process.exit(2);
}
console.log(`ML-KEM-768 on ${cpus()[0].model}\n`);
for (const name of chosen) {
  print(...(await engines[name]()));
}
