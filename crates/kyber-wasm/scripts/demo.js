// Serves the demonstration page until it is interrupted.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { serve } from "./serve.js";

const folder = resolve(import.meta.dirname, "..");
if (!existsSync(join(folder, "dist/index.js"))) {
  console.error("kyber-wasm: the page needs the package: npm run build");
  process.exit(1);
}
console.log(`Open ${(await serve(folder)).url}demo/`);
