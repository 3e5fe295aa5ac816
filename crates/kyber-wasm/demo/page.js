import { init, mlKem768 } from "../dist/index.js";
import { timeBuilds } from "./speeds.js";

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

/** @param {import("./speeds.js").Speed[]} speeds */
function showSpeeds(speeds) {
  const table = /** @type {HTMLTableElement} */ (element("speeds"));
  const figure = (/** @type {number | undefined} */ time) => time?.toFixed(time < 3 ? 2 : 1) ?? "–";
  for (const title of new Set(speeds.map(({ section }) => section))) {
    const body = table.createTBody();
    body
      .insertRow()
      .append(Object.assign(document.createElement("th"), { scope: "rowgroup", colSpan: 4, textContent: title }));
    for (const { name, scalar, simd, gain } of speeds.filter(({ section }) => section === title)) {
      const row = body.insertRow();
      row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: name }));
      for (const text of [figure(scalar), figure(simd), gain ? `${gain.toFixed(1)}×` : "–"]) {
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
  element("status").textContent = "Timing, for about a quarter of a minute…";
  showSpeeds(await timeBuilds(simd));
  const note = simd
    ? "The builds take turns, and a gain is the median of the ratios of their turns."
    : "This browser has no SIMD.";
  element("status").textContent = `Microseconds per operation, with the calls from JavaScript. ${note}`;
} catch (error) {
  element("status").textContent = String(error);
  element("status").className = "bad";
}
element("speeds").setAttribute("aria-busy", "false");
