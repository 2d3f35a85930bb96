/** The benchmark's command line. */

import { parseArgs } from "node:util";
import { DESK, FIELD, type Profile } from "./profiles.ts";

const PROFILES: Record<string, Profile[]> = { desk: [DESK], field: [FIELD], both: [DESK, FIELD] };

export function refuse(message: string): never {
  console.error(`error: ${message}\nThe options are in docs/performance.md.`);
  process.exit(2);
}

function read(): Record<"seed" | "runs" | "scale" | "profile", string> & {
  only?: string[];
  alone: boolean;
  pause: boolean;
  "cpu-profile": boolean;
  "database-url"?: string;
} {
  try {
    return parseArgs({
      options: {
        seed: { type: "string", default: "1" },
        runs: { type: "string", default: "3" },
        scale: { type: "string", default: "1" },
        profile: { type: "string", default: "both" },
        only: { type: "string", multiple: true },
        alone: { type: "boolean", default: false },
        pause: { type: "boolean", default: false },
        "cpu-profile": { type: "boolean", default: false },
        "database-url": { type: "string" },
      },
    }).values;
  } catch (error) {
    refuse((error as Error).message);
  }
}

const values = read();
export const [seed, runs, scale] = [Number(values.seed), Number(values.runs), Number(values.scale)];
export const profiles = PROFILES[values.profile] ?? refuse("--profile takes desk, field or both");
export const only = values.only?.flatMap((names) => names.split(","));
export const {
  alone: isAlone,
  pause: shouldPause,
  "cpu-profile": isProfiling,
  "database-url": databaseUrl,
} = values;

if (!Number.isInteger(seed)) refuse("--seed takes a whole number");
if (!Number.isInteger(runs) || runs < 1) refuse("--runs takes a whole number, from 1");
if (!(scale >= 0.02 && scale <= 10)) refuse("--scale takes a number from 0.02 to 10");

export function scaled(count: number): number {
  return Math.ceil(count * scale);
}
