/** How quickly the screens answer. Every sample is in milliseconds. */

import { App, WAITING } from "../support/app.ts";
import type { Device } from "../support/device.ts";
import { byScript, type Press } from "./presses.ts";
import { addStopwatch, lap } from "./stopwatch.ts";

const FIRST_ROW = ".jobs li";
/** The last tab of the list counts every job. */
const ALL_TAB = ".tabs button:last-child";

export interface Filling {
  firstRowsMs: number;
  allMs: number;
}

/** Opens the workload's jobs in turn, from number `first`, and starts work on each. */
export async function taps(
  app: App,
  press: Press,
  first: number,
  count: number,
): Promise<{ opens: number[]; badges: number[] }> {
  const [opens, badges]: [number[], number[]] = [[], []];
  for (let n = first; n < first + count; n++) {
    await app.go("Jobs");
    await app.field("Search jobs").fill(`(${n})`);
    opens.push(await lap(app.tab, "click", ["h1", `(${n})`], () => byScript(app.row(`(${n})`))));
    const start = (): Promise<void> => press(app.button("Start work"));
    badges.push(await lap(app.tab, "click", [".job-head .badge", WAITING], start));
  }
  await app.go("Jobs");
  await app.field("Search jobs").fill("");
  return { opens, badges };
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

/** From pressing "Sign in" on a new device. */
export async function firstSync(app: App, email: string, total: number): Promise<Filling> {
  await app.tab.evaluate(
    ([row, tab, total]) => {
      const { stopwatch, laps } = window;
      laps.push(stopwatch.after("submit", row, ""), stopwatch.after("submit", tab, `All ${total}`));
    },
    [FIRST_ROW, ALL_TAB, total] as const,
  );
  await app.signIn(email);
  return collect(app);
}

/** From the start of navigation, in a new browser process. */
export async function coldStart(device: Device, total: number): Promise<Filling> {
  await device.restart();
  await addStopwatch(device.context);
  await device.context.addInitScript(
    ([row, tab, total]) => {
      const { stopwatch, laps } = window;
      laps.push(stopwatch.seen(row, ""), stopwatch.seen(tab, `All ${total}`));
    },
    [FIRST_ROW, ALL_TAB, total] as const,
  );
  // A browser that is still starting up competes with the page for the processor.
  await (
    await device.context.newPage()
  ).evaluate(() => new Promise((done) => setTimeout(done, 1_500)));
  return collect(await App.open(device));
}

async function collect(app: App): Promise<Filling> {
  const [firstRowsMs = NaN, allMs = NaN] = await app.tab.evaluate(() =>
    Promise.all(window.laps.splice(0)),
  );
  return { firstRowsMs, allMs };
}
