// How the demonstration page and the benchmark time an operation.

/** Long enough for a clock that browsers round to a millisecond, and for garbage collection to be counted. */
const ROUND_MS = 25;

/** Rounds in which the engine is still optimising. */
const WARM_UP_ROUNDS = 3;

/** @typedef {{ run: (turn: number) => unknown, items?: number }} Job One call of `run` does `items` operations. */

/**
 * The microseconds per item of each job: the median of its rounds. The jobs take turns, so that a busy moment
 * cannot favour one.
 *
 * @param {Job[]} jobs
 * @param {number} rounds
 */
export async function measure(jobs, rounds) {
  const series = jobs.map((job) => ({ job, times: /** @type {number[]} */ ([]) }));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const { job, times } of series) {
      times.push(timeRound(job));
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  return series.map(({ times }) => Number(times.slice(WARM_UP_ROUNDS).sort((a, b) => a - b)[rounds >> 1]));
}

/** @param {Job} job */
function timeRound({ run, items = 1 }) {
  const callsPerReading = Math.ceil(16 / items);
  const start = performance.now();
  let calls = 0;
  let elapsed = 0;
  while (elapsed < ROUND_MS) {
    for (let i = 0; i < callsPerReading; i++) {
      run(calls++);
    }
    elapsed = performance.now() - start;
  }
  return (1000 * elapsed) / (calls * items);
}
