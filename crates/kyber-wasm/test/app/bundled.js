import * as kyber from "kyber-wasm";
import { exchange, exchangeIn } from "./exchange.js";

const worker = new Worker(new URL("./bundled-worker.js", import.meta.url), { type: "module" });
globalThis.results = Promise.all([exchange(kyber), exchangeIn(worker)]);
