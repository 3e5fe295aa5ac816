// The suite in Node, on the SIMD build. A process loads one build, so each has a file.

import { test } from "node:test";
import { cases, load } from "./suite/index.js";

await load("simd");
for (const [name, check] of Object.entries(cases)) {
  test(`Node, simd: ${name}`, check);
}
