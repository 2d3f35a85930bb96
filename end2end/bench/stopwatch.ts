/** Timing inside the page, where Playwright's own delays do not count. */

import type { BrowserContext, Page } from "@playwright/test";
import { limitWaits, PATIENCE_MS } from "./patience.ts";

/** The text that the first element matching the selector must contain. */
export type Sight = [selector: string, text: string];

interface Stopwatch {
  /** Resolves to the `performance.now()` of the first change to the DOM after which it holds. */
  until(holds: () => unknown): Promise<number>;
  /** Resolves to the `performance.now()` at which the DOM first shows it. */
  seen(...sight: Sight): Promise<number>;
  /** Resolves to the time from the next such event until the DOM shows it. */
  after(event: string, ...sight: Sight): Promise<number>;
  /** Resolves to the time at which the next frame, or the one being drawn, has been painted. */
  painted(): Promise<number>;
  /** Goes to one of the app's pages, as a link to it would. */
  follow(path: string): void;
}

declare global {
  interface Window {
    stopwatch: Stopwatch;
    /** Started by one `evaluate` and collected by another. */
    laps: Promise<number>[];
  }
}

export async function addStopwatch(context: BrowserContext): Promise<void> {
  limitWaits(context);
  await context.addInitScript((patienceMs) => {
    const page = (): string =>
      JSON.stringify(
        ["h1", ".banner", "[role=alert]", ".tabs"].map(
          (it) => document.querySelector(it)?.textContent,
        ),
      );
    const until = (holds: () => unknown, what = String(holds)): Promise<number> =>
      new Promise((resolve, reject) => {
        const giveUp = setTimeout(
          () => reject(new Error(`Never saw ${what}. The page has ${page()}`)),
          patienceMs,
        );
        const check = (): void => {
          if (!holds()) return;
          observer.disconnect();
          clearTimeout(giveUp);
          resolve(performance.now());
        };
        const observer = new MutationObserver(check);
        observer.observe(document, {
          subtree: true,
          childList: true,
          characterData: true,
          attributeFilter: ["class", "aria-pressed"],
        });
        check();
      });
    const seen = (selector: string, text: string): Promise<number> =>
      until(
        () => document.querySelector(selector)?.textContent.includes(text),
        `"${text}" in ${selector}`,
      );
    const after = async (event: string, ...sight: Sight): Promise<number> => {
      const startMs = await new Promise<number>((resolve) => {
        addEventListener(event, () => resolve(performance.now()), { capture: true, once: true });
      });
      return (await seen(...sight)) - startMs;
    };
    const painted = (): Promise<number> =>
      new Promise((resolve) => {
        // A task posted from a frame's callback runs once that frame has been painted.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => {
          port1.close();
          resolve(performance.now());
        };
        requestAnimationFrame(() => port2.postMessage(null));
      });
    const follow = (href: string): void => {
      const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
      link.click();
      link.remove();
    };
    window.stopwatch = { until, seen, after, painted, follow };
    window.laps = [];
  }, PATIENCE_MS);
}

export async function shows({ tab }: { tab: Page }, ...sight: Sight): Promise<void> {
  await tab.evaluate((sight) => window.stopwatch.seen(...sight), sight);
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
