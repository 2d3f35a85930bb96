/** Collects figures, prints them as Markdown and writes them under `target/bench`. */

import { mkdir, writeFile } from "node:fs/promises";
import { cpus, loadavg } from "node:os";
import { inCheckout } from "../support/paths.ts";
import { isProfiling, runs, scale, seed } from "./options.ts";

export interface Result {
  name: string;
  ours: number;
  /** What the target is stated against, measured in the same run. */
  reference: number | null;
  /** The limit for `ours`. */
  target: number | null;
  met: boolean | null;
}

export interface Reference {
  name: string;
  value: number;
}

/** One piece of work, timed in a usual firm and in one ten times the size. */
export interface Growth {
  name: string;
  usualMs: number;
  largeMs: number;
  /** It has to handle all the firm's data, and so may take ten times as long. */
  isBulk: boolean;
}

interface Goal {
  reference?: Reference | undefined;
  /** The most that the figure may be. */
  target?: number | undefined;
  /** The same, as a multiple of the reference. */
  times?: number;
}

const lines: { result: Result; hasGoal: boolean; referenceName?: string | undefined }[] = [];
const contests: { name: string; figures: Reference[] }[] = [];
const growth: Growth[] = [];
/** Why this run can neither meet a target nor miss one. */
const caveat = scale === 1 ? isProfiling && "profiled" : `scale ${scale}, not the real workload`;

export function percentile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil(fraction * sorted.length) - 1] ?? NaN;
}

export function median(samples: number[]): number {
  const [low, high] = [
    percentile(samples, 0.5),
    -percentile(
      samples.map((it) => -it),
      0.5,
    ),
  ];
  return (low + high) / 2;
}

export function record(name: string, ours: number, { reference, target, times }: Goal = {}): void {
  if (!Number.isFinite(ours)) throw new Error(`${name} was not measured`);
  const limit = target ?? (times && reference && times * reference.value);
  const result = {
    name: caveat ? `${name} (${caveat})` : name,
    ours: rounded(ours),
    reference: reference ? rounded(reference.value) : null,
    target: limit === undefined ? null : rounded(limit),
    met: limit === undefined || caveat ? null : ours <= limit,
  };
  lines.push({ result, hasGoal: (target ?? times) !== undefined, referenceName: reference?.name });
}

/** For a result that another program has judged. */
export function adopt(result: Result): void {
  lines.push({ result, hasGoal: result.target !== null });
}

export function recordContestants(name: string, figures: Reference[]): void {
  if (figures.length > 1) contests.push({ name, figures });
}

export function recordGrowth(all: Growth[]): void {
  const worstMs = (it: Growth): number => Math.max(it.usualMs, it.largeMs / (it.isBulk ? 10 : 1));
  growth.push(...all.toSorted((a, b) => worstMs(b) - worstMs(a)));
}

/** Resolves to the file's path. */
export async function save(name: string, content: unknown): Promise<string> {
  await mkdir(inCheckout("target/bench"), { recursive: true });
  const file = inCheckout(`target/bench/${name}`);
  await writeFile(file, JSON.stringify(content, null, 2));
  return file;
}

function results(hasGoal: boolean): Result[] {
  return lines.filter((line) => line.hasGoal === hasGoal).map(({ result }) => result);
}

/** Everything so far, so that a run which is cut short keeps it. */
export async function saveResults(): Promise<void> {
  await save("results.json", results(true));
  await save("figures.json", { others: results(false), contests, growth });
}

/** Prints everything so far, and says whether no target was missed. */
export function publish(): boolean {
  const machine = `${cpus().length} cores of ${cpus()[0]?.model.trim()}`;
  const load = loadavg()[2]?.toFixed(1);
  console.log(`Seed ${seed} and ${runs} run(s), on ${machine}, with a load average of ${load}.`);
  printResults();
  printContests();
  printGrowth();
  return results(true).every(({ met }) => met !== false);
}

function printResults(): void {
  const rows = lines.map(({ result: { name, ours, reference, target, met }, referenceName }) => [
    name,
    shown(ours),
    [shown(reference), referenceName].filter(Boolean).join(", "),
    reference ? (ours / reference).toFixed(2) : "",
    shown(target),
    met === null ? "" : met ? "Yes" : "**No**",
  ]);
  printTable(["Work", "Jobsheet", "Reference", "Ratio", "Target", "Met"], rows);
}

function printContests(): void {
  const names = [...new Set(contests.flatMap(({ figures }) => figures.map(({ name }) => name)))];
  const rows = contests.map(({ name, figures }) => [
    name,
    ...names.map((column) => shown(figures.find(({ name }) => name === column)?.value ?? null)),
  ]);
  printTable(["Work", ...names], rows);
}

function printGrowth(): void {
  const rows = growth.map(({ name, usualMs, largeMs, isBulk }) => [
    name,
    shown(usualMs),
    shown(largeMs),
    (largeMs / usualMs).toFixed(1),
    isBulk ? "Yes" : "",
  ]);
  const work = caveat ? `Work (${caveat})` : "Work";
  printTable([work, "Usual size, ms", "Ten times that, ms", "Ratio", "Handles all data"], rows);
}

function printTable(head: string[], rows: string[][]): void {
  if (rows.length === 0) return;
  console.log();
  for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
}

function rounded(value: number): number {
  return Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3));
}

function shown(value: number | null): string {
  return value === null ? "" : rounded(value).toLocaleString("en");
}
