// A Cloudflare Worker that loads the package during a request, with the options that the path names.

import * as kyber from "kyber-wasm";
import scalar from "kyber-wasm/scalar.wasm";
import { exchange } from "./exchange.js";

const answers = {
  "/default": () => exchange(kyber),
  "/scalar": () => exchange(kyber, { simd: false }),
  "/module": () => exchange(kyber, { module: scalar }),
  "/string": () => exchange(kyber, "simd.wasm"),
  "/exports": async () => Object.keys(kyber).sort(),
};

export default {
  fetch: async (request) => Response.json(await answers[new URL(request.url).pathname]().catch(String)),
};
