// How the demonstration page and the benchmark time an operation.

/** Long enough for a clock that browsers round to a millisecond, and for garbage collection to be counted. */
const ROUND_MS = 25;

/** Rounds in which the engine is still optimising. */
const WARM_UP_ROUNDS = 3;

/** @typedef {{ run: (turn: number) => unknown, items?: number }} Job One call of `run` does `items` operations. */

/** @param {number[]} values An odd number of them. */
export const median = (values) => Number([...values].sort((a, b) => a - b)[values.length >> 1]);

/**
 * What each timer gives in each round, after the warm-up. They take turns, so that a busy moment cannot favour one.
 *
 * @param {(() => Promise<number>)[]} timers
 * @param {number} rounds
 */
export async function takeTurns(timers, rounds) {
  const series = timers.map((timer) => ({ timer, times: /** @type {number[]} */ ([]) }));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const { timer, times } of series) {
      times.push(await timer());
    }
  }
  return series.map(({ times }) => times.slice(WARM_UP_ROUNDS));
}

/**
 * The microseconds per item of each job, run in this thread: the median of its rounds.
 *
 * @param {Job[]} jobs
 * @param {number} rounds
 */
export async function measure(jobs, rounds) {
  const timers = jobs.map((job) => async () => {
    await new Promise((resolve) => setTimeout(resolve));
    return timeRound(job);
  });
  return (await takeTurns(timers, rounds)).map(median);
}

/** The microseconds per item of one round. @param {Job} job */
export function timeRound({ run, items = 1 }) {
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
