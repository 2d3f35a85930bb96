/** The benchmark's command line. */

import { parseArgs } from "node:util";

export const TAPS = 60;

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    jobs: { type: "string", default: "10000" },
    only: { type: "string", multiple: true },
  },
});
export const [seed, jobCount, only] = [Number(values.seed), Number(values.jobs), values.only];
if (!Number.isInteger(seed) || !Number.isInteger(jobCount) || jobCount < 4 * TAPS) {
  throw new Error(`--seed and --jobs take whole numbers, and --jobs at least ${4 * TAPS}`);
}
