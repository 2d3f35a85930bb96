/** The times of one firm's screens, routes and commands. */

import { patiently } from "../patience.ts";
import { median } from "../report.ts";

const REPEATS = 3;
/** Work that takes longer is not repeated, as the noise is small beside it. */
const LONG_MS = 500;

export interface Manner {
  /** It has to handle all the firm's data. */
  isBulk?: boolean;
  /** It cannot be repeated. */
  isOnce?: boolean;
}

export class Timings {
  readonly rows = new Map<string, { ms: number; isBulk: boolean }>();
  /** What could not be timed. */
  readonly failed: string[] = [];

  /** `trial` resolves to its own time, so that it can leave out what it does first. */
  async sample(
    name: string,
    trial: (n: number) => Promise<number>,
    manner: Manner = {},
  ): Promise<void> {
    const samples = [];
    try {
      do samples.push(await trial(samples.length));
      while (!manner.isOnce && samples.length < REPEATS && Math.min(...samples) < LONG_MS);
      this.rows.set(name, { ms: median(samples), isBulk: manner.isBulk ?? false });
      console.error(`${name}: ${median(samples).toFixed(1)} ms`);
    } catch (error) {
      console.error(`${name} failed:`, error);
      this.failed.push(name);
    }
  }

  time(name: string, work: (n: number) => Promise<unknown>, manner?: Manner): Promise<void> {
    return this.sample(name, (n) => timed(name, () => work(n)), manner);
  }
}

export async function timed(name: string, work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await patiently(name, work());
  return performance.now() - startMs;
}
