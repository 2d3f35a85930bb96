/** How quickly the screens answer. Every sample is in milliseconds. */

import type { Page } from "@playwright/test";
import { type App, WAITING } from "../../support/app.ts";
import { REST_MS } from "../presses.ts";

const FRAMES = 120;
/** A hard fling, which brings new rows into every frame. */
const FRAME_PX = 200;

export type Action = Record<"committed" | "badge" | "painted", number>;

/** Opens each job and clicks "Start work". The times are from the click. */
export function actions(tab: Page, ids: string[]): Promise<Action[]> {
  return tab.evaluate(
    async ([ids, waiting, restMs]) => {
      const { stopwatch } = window;
      let commits: number[] = [];
      // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with `apply`.
      const begin = IDBDatabase.prototype.transaction;
      IDBDatabase.prototype.transaction = function (...values) {
        const transaction = begin.apply(this, values);
        if (transaction.mode === "readwrite" && transaction.durability === "strict") {
          const heard = commits;
          transaction.addEventListener("complete", () => heard.push(performance.now()));
        }
        return transaction;
      };
      const button = (): HTMLElement | undefined =>
        [...document.querySelectorAll<HTMLElement>(".steps button")].find(
          ({ textContent }) => textContent === "Start work",
        );
      const samples = [];
      for (const id of ids) {
        stopwatch.follow(`/jobs/${id}`);
        await stopwatch.until(button);
        // Clicks land at every point of a frame, as a finger's do.
        await new Promise((resolve) => setTimeout(resolve, restMs + (samples.length % 17)));
        const start = button();
        commits = [];
        const startMs = performance.now();
        start?.click();
        const badgeMs = await stopwatch.seen(".job-head .badge", waiting);
        const [committedMs] = commits;
        if (!committedMs) throw new Error("The badge showed before a strict commit");
        const painted = (await stopwatch.painted()) - startMs;
        samples.push({ committed: committedMs - startMs, badge: badgeMs - startMs, painted });
      }
      return samples;
    },
    [ids, WAITING, REST_MS] as const,
  );
}

/** From each key's press until the work that it set off has finished. */
export async function keystrokes(app: App, label: string, words: string[]): Promise<number[]> {
  await app.tab.evaluate(() => {
    // Leptos does all its work in microtasks, and in far fewer turns than these.
    const time = async (): Promise<number> => {
      const startMs = performance.now();
      await new Promise((resolve) => addEventListener("input", resolve, { once: true }));
      for (let turn = 0; turn < 100; turn++) await Promise.resolve();
      return performance.now() - startMs;
    };
    addEventListener("keypress", () => window.laps.push(time()), { capture: true });
  });
  for (const word of words) {
    await app.field(label).pressSequentially(word, { delay: 60 });
    await app.field(label).fill("");
  }
  return app.tab.evaluate(() => Promise.all(window.laps.splice(0)));
}

/** From a click on a row of the list until the job's page is in the DOM. */
export function openings(tab: Page, count: number): Promise<number[]> {
  return tab.evaluate(
    async ([count, restMs]) => {
      const { stopwatch } = window;
      const samples: number[] = [];
      while (samples.length < count) {
        await new Promise((resolve) => setTimeout(resolve, restMs));
        const rows = document.querySelectorAll<HTMLElement>(".jobs li a");
        const row = rows[samples.length % rows.length];
        const title = row?.querySelector(".job-title")?.textContent;
        if (!title) throw new Error("The list is empty");
        const startMs = performance.now();
        row?.click();
        samples.push((await stopwatch.seen("h1", title)) - startMs);
        await stopwatch.painted();
        stopwatch.follow("/");
        await stopwatch.seen(".jobs li", "");
      }
      return samples;
    },
    [count, REST_MS] as const,
  );
}

/** The main thread's work in each frame of a scroll: script, style, layout and paint. */
export function scrolling(tab: Page): Promise<number[]> {
  return tab.evaluate(
    async ([frames, px]) => {
      const top = (): unknown => document.querySelector(".jobs li")?.textContent;
      const [samples, first] = [[] as number[], top()];
      while (samples.length < frames) {
        const began = new Promise<number>((resolve) => {
          addEventListener("scroll", () => resolve(performance.now()), {
            capture: true,
            once: true,
          });
        });
        const end = document.documentElement.scrollHeight - innerHeight;
        scrollTo(0, (scrollY + px) % end);
        const endMs = await window.stopwatch.painted();
        samples.push(endMs - (await began));
      }
      if (top() === first) throw new Error("Scrolling drew no new rows");
      return samples;
    },
    [FRAMES, FRAME_PX] as const,
  );
}

/** Opens each job and ticks all of its checklist. Resolves to the number of ticks. */
export function tickChecklists(tab: Page, jobs: [id: string, mark: string][]): Promise<number> {
  return tab.evaluate(async (jobs) => {
    const { stopwatch } = window;
    let ticks = 0;
    for (const [id, mark] of jobs) {
      stopwatch.follow(`/jobs/${id}`);
      await stopwatch.seen("h1", mark);
      await stopwatch.seen(".checklist li", "");
      for (const item of document.querySelectorAll(".checklist li")) {
        item.querySelector("input")?.click();
        await stopwatch.until(() => item.classList.contains("done"));
        ticks++;
      }
    }
    stopwatch.follow("/");
    return ticks;
  }, jobs);
}
