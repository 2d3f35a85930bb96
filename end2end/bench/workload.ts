/** Made-up jobs of a realistic size, the same for the same seed. */

import { createHash } from "node:crypto";
import type { NewJob } from "../support/api.ts";
import { scaled, seed } from "./options.ts";

export const [JOBS, MANY_JOBS, QUEUED] = [scaled(10_000), scaled(100_000), scaled(1_000)];

const DAY_MS = 86_400_000;
/** Jobs are spread evenly over this many days, with today in the middle. */
const DAYS = 100;
/** Enough for the 50 or so numbers that one job draws. */
const RANDOM_BYTES = 256;

const DEEDS = ["Overhaul", "Repair", "Examine", "Renew", "Balance", "Descale", "Rewire", "Purge"];
const PLANT = [
  "chiller",
  "calorifier",
  "hoist",
  "damper",
  "burner",
  "actuator",
  "manifold",
  "coil",
];
const ROOMS = ["atrium", "stairwell", "workshop", "canteen", "gatehouse", "laundry", "archive"];
const SOUNDS = ["bri", "cor", "dun", "eth", "fal", "gri", "hov", "jen", "lum", "mar", "pel", "quo"];

export function makeJob(
  n: number,
  engineer: string,
  day = new Date(Date.now() + ((n % DAYS) - DAYS / 2) * DAY_MS),
): NewJob {
  let draws = 0;
  const random = createHash("shake256", { outputLength: RANDOM_BYTES })
    .update(`${seed} ${n}`)
    .digest();
  const below = (limit: number): number => random.readUInt32LE(4 * draws++) % limit;
  const one = (words: string[]): string => words[below(words.length)] ?? "";
  const name = (): string =>
    (one(SOUNDS) + one(SOUNDS) + one(SOUNDS)).replace(/^./, (c) => c.toUpperCase());
  const task = (): string =>
    `${one(DEEDS)} the ${one(ROOMS)} ${one(PLANT)}, unit ${below(100_000)}`;
  return {
    details: {
      title: `${task()} ${mark(n)}`,
      customer: `${name()} ${name()} Ltd`,
      phone: `07700 900${String(below(1_000)).padStart(3, "0")}`,
      address: `${1 + below(300)} ${name()} Row, ${name()}, ZZ${below(100)} ${below(10)}ZZ`,
      access_notes: "",
      description: "",
    },
    engineer,
    schedule: {
      start_ms: day.setHours(7 + below(10), 15 * below(4), 0, 0),
      minutes: 30 * (1 + below(6)),
    },
    checklist: { items: Array.from({ length: 5 }, () => ({ label: task() })) },
  };
}

export function makeJobs(first: number, count: number, engineer: string): NewJob[] {
  return Array.from({ length: count }, (_, n) => makeJob(first + n, engineer));
}

/** How many of the first `count` jobs are for today. */
export function todays(count: number): number {
  return Math.ceil((count - DAYS / 2) / DAYS);
}

/** What to search for to find job `n` and no other. */
export function mark(n: number): string {
  return `(${n})`;
}
