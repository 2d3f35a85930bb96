/** The server under load, which `crates/load` generates and judges. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { inCheckout } from "../../support/paths.ts";
import { BINARY } from "../../support/server.ts";
import { databaseUrl } from "../options.ts";
import { adopt, type Result } from "../report.ts";

async function load(...options: string[]): Promise<void> {
  const words = ["run", "--release", "-p", "jobsheet-load", "--", "--server", BINARY, ...options];
  const cargo = spawn("cargo", words, {
    cwd: inCheckout("."),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [output] = await Promise.all([text(cargo.stdout), once(cargo, "close")]);
  if (output.trim() === "") throw new Error(`jobsheet-load gave no results (${cargo.exitCode})`);
  const results = JSON.parse(output) as Result[];
  results.forEach(adopt);
  // A missed target explains a failure, and is reported with the rest.
  if (cargo.exitCode !== 0 && results.every(({ met }) => met !== false)) {
    throw new Error(`jobsheet-load failed (${cargo.exitCode})`);
  }
}

export async function measureServer(): Promise<void> {
  await load();
  if (databaseUrl) await load("--database-url", databaseUrl);
}
