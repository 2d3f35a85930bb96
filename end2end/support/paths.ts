/** Where things are in the checkout, and scratch space outside it. */

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";

export function inCheckout(relative: string): string {
  return path.resolve(import.meta.dirname, "../..", relative);
}

export function temporaryFolder(purpose: string): Promise<string> {
  return mkdtemp(path.join(tmpdir(), `jobsheet-${purpose}-`));
}

export function removeFolder(folder: string): Promise<void> {
  // A browser's helper processes can still be writing for a moment after it has gone.
  return rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
