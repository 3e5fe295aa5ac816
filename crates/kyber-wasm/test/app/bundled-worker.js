import * as kyber from "kyber-wasm";
import { exchange } from "./exchange.js";

exchange(kyber).then(postMessage, reportError);
