/** No wait lasts for ever: it fails, and says what it was for. */

import type { BrowserContext, Page } from "@playwright/test";

export const PATIENCE_MS = 60_000;
/** Lets a wait inside the page give its own reason first. */
const GRACE_MS = 10_000;
const QUOTED_CHARS = 300;

export function patiently<T>(what: string, work: Promise<T>): Promise<T> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const error = new Error(`Gave up waiting for ${what.slice(0, QUOTED_CHARS)}`);
  const timer = setTimeout(() => reject(error), PATIENCE_MS + GRACE_MS);
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Playwright's own limit leaves out `evaluate`, which is where the benchmark waits. */
export function limitWaits(context: BrowserContext): void {
  context.setDefaultTimeout(PATIENCE_MS);
  const limit = (tab: Page): void => {
    const evaluate = tab.evaluate.bind(tab) as (...values: unknown[]) => Promise<never>;
    tab.evaluate = (...values: unknown[]) =>
      patiently(`${tab.url()} to finish ${String(values[0])}`, evaluate(...values));
  };
  context.on("page", limit).pages().forEach(limit);
}
