import { init, mlKem768 } from "../dist/index.js";

/** @typedef {import("./worker.js").Speeds} Speeds */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

function exchange() {
  const { publicKey, secretKey } = mlKem768.keygen();
  const { ciphertext, sharedSecret } = mlKem768.encapsulate(publicKey);
  const tamper = /** @type {HTMLInputElement} */ (element("tamper")).checked;
  const arrived = ciphertext.map((byte, i) => (tamper && i === 0 ? byte ^ 1 : byte));
  const [sent, received] = [hex(sharedSecret), hex(mlKem768.decapsulate(arrived, secretKey))];

  element("public-key").textContent = `${hex(publicKey.subarray(0, 24))}… (${publicKey.length} bytes)`;
  element("ciphertext").textContent = `${hex(arrived.subarray(0, 24))}… (${arrived.length} bytes)`;
  element("sent").textContent = sent;
  element("received").textContent = received;
  element("verdict").textContent = sent === received ? "The secrets agree." : "The secrets are unrelated.";
  element("verdict").className = sent === received ? "good" : "bad";
}

/** A page loads one build, so each is timed in a worker. @param {boolean} simd @returns {Promise<Speeds>} */
function timeBuild(simd) {
  element("status").textContent = `Timing the ${simd ? "SIMD" : "scalar"} build…`;
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message ?? "the worker did not start"));
    worker.postMessage(simd);
  }).finally(() => worker.terminate());
}

/** @param {Speeds} scalar @param {Speeds | undefined} simd */
function showSpeeds(scalar, simd) {
  const table = /** @type {HTMLTableElement} */ (element("speeds"));
  const figure = (/** @type {number} */ time) => time.toFixed(time < 3 ? 2 : 1);
  for (const [title, times] of Object.entries(scalar)) {
    const body = table.createTBody();
    body
      .insertRow()
      .append(Object.assign(document.createElement("th"), { scope: "rowgroup", colSpan: 4, textContent: title }));
    for (const [name, slow] of Object.entries(times)) {
      const fast = simd?.[title]?.[name];
      const row = body.insertRow();
      row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: name }));
      for (const text of [figure(slow), ...(fast ? [figure(fast), `${(slow / fast).toFixed(1)}×`] : ["–", "–"])]) {
        row.insertCell().textContent = text;
      }
    }
  }
}

try {
  const { simd } = await init();
  element("again").addEventListener("click", exchange);
  element("tamper").addEventListener("change", exchange);
  exchange();
  showSpeeds(await timeBuild(false), simd ? await timeBuild(true) : undefined);
  element("status").textContent =
    `Microseconds per operation, with the calls from JavaScript.${simd ? "" : " This browser has no SIMD."}`;
} catch (error) {
  element("status").textContent = String(error);
  element("status").className = "bad";
}
element("speeds").setAttribute("aria-busy", "false");
