// The suite in Node, on the scalar build. A process loads one build, so each has a file.

import { test } from "node:test";
import { cases, load } from "./suite/index.js";

await load("scalar");
for (const [name, check] of Object.entries(cases)) {
  test(`Node, scalar: ${name}`, check);
}
