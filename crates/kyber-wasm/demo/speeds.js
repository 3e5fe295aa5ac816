// Times the scalar and the SIMD build against each other. A thread can load only one, so each has a worker.

import { median, takeTurns } from "./timing.js";

const ROUNDS = 15;

/** @typedef {import("./worker.js").Title} Title */
/** @typedef {Title & { scalar: number, simd?: number, gain?: number }} Speed The times are in microseconds. */

/** @template Answer @param {Worker} worker @param {object} request @returns {Promise<Answer>} */
function ask(worker, request) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message ?? "the worker did not start"));
    worker.postMessage(request);
  });
}

/**
 * In every round, a job runs in one build and straight afterwards in the other. Other work on the machine slows both
 * of these turns alike, so their ratio holds, and the median drops the rounds in which it did not.
 *
 * @param {boolean} hasSimd
 * @returns {Promise<Speed[]>}
 */
export async function timeBuilds(hasSimd) {
  const builds = hasSimd ? [false, true] : [false];
  const workers = builds.map(() => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
  try {
    /** @type {Title[][]} */
    const [titles = []] = await Promise.all(workers.map((worker, i) => ask(worker, { simd: builds[i] })));
    const timers = titles.flatMap((_, job) => workers.map((worker) => () => ask(worker, { job })));
    const series = await takeTurns(timers, ROUNDS);
    return titles.map((title) => {
      const [scalar = [], simd] = series.splice(0, workers.length);
      const gains = simd?.map((time, round) => Number(scalar[round]) / time);
      return { ...title, scalar: median(scalar), simd: simd && median(simd), gain: gains && median(gains) };
    });
  } finally {
    for (const worker of workers) {
      worker.terminate();
    }
  }
}
