/** What importing and exporting on the command line cost, each in a new data folder. */

import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { removeFolder, temporaryFolder } from "../../support/paths.ts";
import { BINARY } from "../../support/server.ts";
import { record } from "../report.ts";
import { JOBS, makeJob, MANY_JOBS } from "../workload.ts";

const [FEW, MANY] = [JOBS, MANY_JOBS];
/** One row in this many names an asset, and so also creates a site. */
const ROWS_PER_ASSET = 10;

interface Run {
  ms: number;
  peakMb: number;
  output: string;
}

export function makeFile(first: number, rows: number): string {
  const lines = Array.from({ length: rows }, (_, n) => {
    const { details, schedule } = makeJob(first + n, "");
    const { title, customer, phone, address } = details;
    const start = schedule ? new Date(schedule.start_ms).toISOString() : "";
    const asset = n % ROWS_PER_ASSET === 0 ? `Unit ${n}` : "";
    const cells = [title, customer, phone, address, asset, start, schedule?.minutes, n % 977];
    return `"${cells.join('","')}"\n`;
  });
  return `Title,Customer,Phone,Address,Asset,Start,Duration,Cost\n${lines.join("")}`;
}

/** Node cannot tell a child's peak memory, so GNU time reports it, in KiB. */
async function run(...words: string[]): Promise<Run> {
  const startMs = performance.now();
  const { stdout, stderr } = await promisify(execFile)("time", ["-f", "%M", BINARY, ...words], {
    maxBuffer: Infinity,
  });
  const peakMb = (Number(stderr) * 1_024) / 1e6;
  return { ms: performance.now() - startMs, peakMb, output: stdout };
}

/** Resolves to the time of the first import. */
async function measureRows(rows: number): Promise<number> {
  const folder = await temporaryFolder("import");
  try {
    const [file, data] = [path.join(folder, "jobs.csv"), path.join(folder, "data")];
    await writeFile(file, makeFile(0, rows));
    const first = await run("import", file, "--data", data);
    const again = await run("import", file, "--data", data);
    const exported = await run("export", "jobs", "--data", data);
    const exportedRows = exported.output.trimEnd().split("\n").length - 1;
    if (exportedRows !== rows) throw new Error(`${rows} rows became ${exportedRows} jobs`);
    const what = `${rows.toLocaleString("en")} rows`;
    record(`Import ${what}, ms`, first.ms, rows === MANY ? { target: 20_000 } : {});
    record(`Import ${what}, peak MB`, first.peakMb, { target: 300 });
    record(`Import ${what} again, ms`, again.ms);
    record(`Export ${what}, ms`, exported.ms);
    record(`Export ${what}, peak MB`, exported.peakMb);
    return first.ms;
  } finally {
    await removeFolder(folder);
  }
}

export async function measureImport(): Promise<void> {
  const fewMs = await measureRows(FEW);
  record("Import ten times the rows, times as long", (await measureRows(MANY)) / fewMs);
}
