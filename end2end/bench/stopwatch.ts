/** Timing inside the page, where Playwright's own delays do not count. */

import type { BrowserContext, Page } from "@playwright/test";

/** The text that the first element matching the selector must contain. */
type Sight = [selector: string, text: string];

interface Stopwatch {
  /** Resolves to the `performance.now()` at which the DOM first shows it. */
  seen(...sight: Sight): Promise<number>;
  /** Resolves to the time from the next such event until the DOM shows it. */
  after(event: string, ...sight: Sight): Promise<number>;
}

declare global {
  interface Window {
    stopwatch: Stopwatch;
    /** Started by one `evaluate` and collected by another. */
    laps: Promise<number>[];
  }
}

export async function addStopwatch(context: BrowserContext): Promise<void> {
  await context.addInitScript(() => {
    const seen = (selector: string, text: string): Promise<number> =>
      new Promise((resolve, reject) => {
        const giveUp = setTimeout(() => reject(new Error(`Never saw "${text}"`)), 30_000);
        const check = (): void => {
          if (!document.querySelector(selector)?.textContent.includes(text)) return;
          observer.disconnect();
          clearTimeout(giveUp);
          resolve(performance.now());
        };
        const observer = new MutationObserver(check);
        observer.observe(document, { subtree: true, childList: true, characterData: true });
        check();
      });
    const after = async (event: string, ...sight: Sight): Promise<number> => {
      const startMs = await new Promise<number>((resolve) => {
        addEventListener(event, () => resolve(performance.now()), { capture: true, once: true });
      });
      return (await seen(...sight)) - startMs;
    };
    window.stopwatch = { seen, after };
    window.laps = [];
  });
}

/** The time from `event`, which `cause` must fire, until the DOM shows `sight`. */
export async function lap(
  tab: Page,
  event: string,
  sight: Sight,
  cause: () => Promise<void>,
): Promise<number> {
  await tab.evaluate(
    ([event, sight]) => void window.laps.push(window.stopwatch.after(event, ...sight)),
    [event, sight] as const,
  );
  await cause();
  return tab.evaluate(() => window.laps.pop() ?? NaN);
}
