/** The binary's commands. */

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { BINARY } from "../../support/server.ts";
import { PATIENCE_MS } from "../patience.ts";

/** Resolves to what it prints, and throws if it fails. */
export async function run(folder: string, words: string[], input = ""): Promise<Buffer> {
  const options = { encoding: "buffer", maxBuffer: Infinity, timeout: PATIENCE_MS } as const;
  const running = promisify(execFile)(BINARY, [...words, "--data", folder], options);
  running.child.stdin?.end(input);
  return (await running).stdout;
}
