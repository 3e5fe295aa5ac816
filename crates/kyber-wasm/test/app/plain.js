import { exchange, exchangeIn } from "./exchange.js";
import * as kyber from "./node_modules/kyber-wasm/dist/index.js";

globalThis.results = Promise.all([exchange(kyber), exchangeIn(new Worker("plain-worker.js", { type: "module" }))]);
