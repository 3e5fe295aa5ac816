// The suite in Chromium, on both builds, and the demonstration page.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { launch } from "../scripts/chromium.js";
import { serve } from "../scripts/serve.js";
import { cases } from "./suite/index.js";

const browser = await launch();
const server = await serve(resolve(import.meta.dirname, ".."));
after(() => Promise.all([browser.close(), server.close()]));

for (const build of ["simd", "scalar"]) {
  test(`Chromium, ${build}`, async (t) => {
    const page = await browser.newPage();
    await page.goto(`${server.url}test/suite/`);
    const suite = await page.evaluateHandle(() => import("/test/suite/index.js"));
    await suite.evaluate(({ load }, build) => load(build), build);
    for (const name of Object.keys(cases)) {
      await t.test(name, () => suite.evaluate((suite, name) => suite.cases[name](), name));
    }
  });
}

test("the demonstration page times each job in the two builds by turns", async () => {
  const page = await browser.newPage();
  await page.goto(`${server.url}test/suite/`);
  // Stand-ins for the workers, on a machine that is five times slower from the middle of the run on.
  const speeds = await page.evaluate(async () => {
    let turns = 0;
    globalThis.Worker = class {
      postMessage(request) {
        this.simd ??= request.simd;
        const time = () => (request.job + 1) * (this.simd ? 1 : 3) * (turns++ < 41 ? 1 : 5);
        this.onmessage({ data: "job" in request ? time() : [{ name: "first" }, { name: "second" }] });
      }
      terminate() {}
    };
    const { timeBuilds } = await import("/demo/speeds.js");
    return [...(await timeBuilds(true)), ...(await timeBuilds(false))];
  });
  assert.deepEqual(
    speeds.map(({ gain }) => gain),
    [3, 3, undefined, undefined],
  );
  assert.deepEqual(
    speeds.slice(2).map(({ scalar }) => scalar),
    [15, 30],
  );
});

test("the demonstration page exchanges a key and fills its table", async () => {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`${server.url}demo/`);
  await page.locator("#speeds[aria-busy=false]").waitFor({ timeout: 120_000 });

  const text = (selector) => page.locator(selector).textContent();
  const first = await text("#sent");
  assert.match(first, /^[0-9a-f]{64}$/);
  assert.equal(await text("#received"), first);
  const figures = await page.locator("#speeds td").allTextContents();
  assert.equal(figures.length, 3 * (await page.locator("#speeds th[scope=row]").count()));
  assert.ok(figures.length >= 18 && figures.every((figure) => Number.parseFloat(figure) > 0), String(figures));

  await page.getByLabel("Flip a bit").check();
  assert.notEqual(await text("#sent"), first);
  assert.notEqual(await text("#received"), await text("#sent"));
  assert.deepEqual(errors, []);
});
