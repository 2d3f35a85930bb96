/** Finds Chromium and says how to launch it. Run by itself, it prints the path or fails. */

import { existsSync } from "node:fs";
import path from "node:path";
import { chromium, type LaunchOptions } from "@playwright/test";

/** Resolves to loopback, but unlike `localhost` is not a secure context. */
export const INSECURE_HOST = "jobsheet.test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchOptions(): LaunchOptions {
  return {
    executablePath: findChromium(),
    args: [
      // No other name resolves, so neither a test nor the browser itself can leave this machine.
      `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND`,
      "--no-proxy-server",
    ],
  };
}

function findChromium(): string {
  const chosen = process.env.CHROMIUM;
  const folders = process.env.PATH?.split(path.delimiter) ?? [];
  const onPath = (name: string): string[] => folders.map((folder) => path.resolve(folder, name));
  const candidates = chosen
    ? onPath(chosen)
    : [...NAMES.flatMap(onPath), chromium.executablePath()];
  const found = candidates.find((candidate) => existsSync(candidate));
  if (found === undefined) {
    throw new Error("Chromium is missing. Run scripts/setup --test, or name it in CHROMIUM.");
  }
  return found;
}

if (process.argv[1] === import.meta.filename) {
  console.log(findChromium());
}
