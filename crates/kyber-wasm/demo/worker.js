// Times one build, and answers with the microseconds of each job in each section.

import { Kernel, repeat_kernel } from "../dist/bindings.js";
import { init, mlKem768 } from "../dist/index.js";
import { bulkJobs, singleJobs } from "./jobs.js";
import { measure } from "./timing.js";

const ROUNDS = 5;

/** @typedef {Record<string, Record<string, number>>} Speeds */

/** @param {Kernel} kernel */
const kernelJob = (kernel) => ({ items: 1000, run: () => repeat_kernel(kernel, 1000) });

/** @param {boolean} simd */
async function timeBuild(simd) {
  await init({ simd });
  const sections = {
    "One at a time": singleJobs(mlKem768),
    "Batches of 256, and prepared keys": bulkJobs(),
    "Polynomial multiplication": {
      NTT: kernelJob(Kernel.Ntt),
      "Sum of three pointwise products": kernelJob(Kernel.InnerProduct),
      "Inverse NTT": kernelJob(Kernel.InverseNtt),
    },
  };
  /** @type {Speeds} */
  const speeds = {};
  for (const [title, jobs] of Object.entries(sections)) {
    const times = await measure(Object.values(jobs), ROUNDS);
    speeds[title] = Object.fromEntries(Object.keys(jobs).map((name, i) => [name, Number(times[i])]));
  }
  return speeds;
}

addEventListener("message", ({ data }) => timeBuild(data).then(postMessage, reportError));
