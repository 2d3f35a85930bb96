/** Collects figures, prints them and writes `target/bench/results.json`. */

import { mkdir, writeFile } from "node:fs/promises";
import { inCheckout } from "../support/paths.ts";

interface Result {
  name: string;
  ours: number;
  /** The floor for the same work, measured in the same run. */
  reference: number | null;
  /** The most that `ours` may be. */
  target: number | null;
  met: boolean | null;
}

const results: Result[] = [];

export function percentile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil(fraction * sorted.length) - 1] ?? NaN;
}

export function median(samples: number[]): number {
  return percentile(samples, 0.5);
}

export function record(
  name: string,
  ours: number,
  { reference, target }: { reference?: number; target?: number } = {},
): void {
  const rounded = (value: number): number => Math.round(value * 10) / 10;
  results.push({
    name,
    ours: rounded(ours),
    reference: reference === undefined ? null : rounded(reference),
    target: target ?? null,
    met: target === undefined ? null : ours <= target,
  });
}

/** Resolves to whether every target was met. */
export async function publish(): Promise<boolean> {
  console.table(results);
  await mkdir(inCheckout("target/bench"), { recursive: true });
  await writeFile(inCheckout("target/bench/results.json"), JSON.stringify(results, null, 2));
  return results.every(({ met }) => met !== false);
}
