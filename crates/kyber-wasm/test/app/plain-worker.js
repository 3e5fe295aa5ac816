import { exchange } from "./exchange.js";
import * as kyber from "./node_modules/kyber-wasm/dist/index.js";

exchange(kyber).then(postMessage, reportError);
