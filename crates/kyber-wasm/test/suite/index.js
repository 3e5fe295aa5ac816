// The cases that run in Node and in Chromium, on each build.

import { init } from "../../dist/index.js";
import * as batches from "./batches.js";
import * as errors from "./errors.js";
import * as knownAnswers from "./known-answers.js";
import * as noble from "./noble.js";
import * as prepared from "./prepared.js";
import * as randomness from "./randomness.js";
import { ALGORITHMS, equal } from "./support.js";
import * as wiping from "./wiping.js";

const groups = { knownAnswers, noble, batches, prepared, errors, randomness, wiping };

/** Every function that a group exports is a case, which is run for each algorithm. */
export const cases = Object.fromEntries(
  Object.entries(groups).flatMap(([group, functions]) =>
    Object.entries(functions).map(([name, check]) => [
      `${group}: ${name}`,
      async () => {
        for (const kem of group === "noble" ? ALGORITHMS.slice(0, 3) : ALGORITHMS) {
          try {
            await check(kem);
          } catch (cause) {
            throw new Error(`${kem.name}: ${cause.stack}`);
          }
        }
      },
    ]),
  ),
);

export async function load(build) {
  equal((await init({ simd: build === "simd" })).simd, build === "simd");
}
