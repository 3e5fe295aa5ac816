// Holds one build, and times a round of a job whenever the page asks for one.

import { Kernel, repeat_kernel } from "../dist/bindings.js";
import { init, mlKem768 } from "../dist/index.js";
import { bulkJobs, singleJobs } from "./jobs.js";
import { timeRound } from "./timing.js";

/** @typedef {import("./timing.js").Job} Job */
/** @typedef {{ section: string, name: string }} Title */

/** @type {Job[]} */
let jobs = [];

/** @param {Kernel} kernel */
const kernelJob = (kernel) => ({ items: 1000, run: () => repeat_kernel(kernel, 1000) });

/** Loads a build, and returns the title of each job. @param {boolean} simd @returns {Promise<Title[]>} */
async function load(simd) {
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
  jobs = Object.values(sections).flatMap((section) => Object.values(section));
  return Object.entries(sections).flatMap(([section, named]) => Object.keys(named).map((name) => ({ section, name })));
}

/** The first request names the build, and each later one a job. @param {{ simd: boolean } | { job: number }} request */
async function answer(request) {
  return "simd" in request ? load(request.simd) : timeRound(/** @type {Job} */ (jobs[request.job]));
}

addEventListener("message", ({ data }) => answer(data).then(postMessage, reportError));
