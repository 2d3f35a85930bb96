/** What the write-ahead log and its operations cost. Every figure is in milliseconds. */

import type { Page } from "@playwright/test";
import type { App } from "../support/app.ts";
import { DEVICE } from "../support/storage.ts";
import { byScript } from "./presses.ts";
import { median } from "./report.ts";
import { lap } from "./stopwatch.ts";

/** As many finished operations as compaction ever leaves. */
const FULL_LOG = 50;
const READS = 51;

/** Stores, checks and removes a file until the log is full. */
export async function fileWrites(app: App): Promise<number[]> {
  await app.openHealth();
  const samples = [];
  for (let n = 0; n < FULL_LOG; n++) {
    const result = ".health [role=status]";
    await app.tab.evaluate((selector) => {
      const { stopwatch, laps } = window;
      const began = stopwatch.seen(selector, "Working");
      laps.push(began.then(async (ms) => (await stopwatch.seen(selector, "was saved")) - ms));
    }, result);
    await byScript(app.button("Test file storage"));
    samples.push(await app.tab.evaluate(() => window.laps.pop() ?? NaN));
  }
  return samples;
}

/** The span that the app marks around recovery at start-up. */
export function recoverySpan(tab: Page): Promise<number> {
  return tab.evaluate(
    () => performance.getEntriesByName("recovery", "measure")[0]?.duration ?? NaN,
  );
}

/** How much longer the device's records take to read with the log than the sign-in does alone. */
export async function logReadCost(tab: Page): Promise<number> {
  const samples = await tab.evaluate(
    async ([name, count]) => {
      const opening = indexedDB.open(name);
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const time = async (read: (store: IDBObjectStore) => IDBRequest[]): Promise<number> => {
        const startMs = performance.now();
        const requests = read(opening.result.transaction("records").objectStore("records"));
        await Promise.all(requests.map((it) => new Promise((resolve) => (it.onsuccess = resolve))));
        // A result is decoded only when it is first asked for.
        JSON.stringify(requests.map((it) => it.result as unknown));
        return performance.now() - startMs;
      };
      const differences = [];
      for (let n = 0; n < count; n++) {
        const whole = await time((store) => [store.getAllKeys(), store.getAll()]);
        differences.push(whole - (await time((store) => [store.get("sign_in")])));
      }
      opening.result.close();
      return differences;
    },
    [DEVICE, READS] as const,
  );
  return median(samples);
}

export async function openHealth(app: App): Promise<number> {
  await app.go("Sync");
  const link = app.tab.getByRole("link", { name: "Device health" });
  return lap(app.tab, "click", [".health dl", "Last recovery"], () => byScript(link));
}

/** From the press until the sign-in page, which follows the purge and a reload. */
export async function signOut(app: App): Promise<number> {
  await app.go("Account");
  const pressedMs = await app.button("Sign out").evaluate((button: HTMLElement) => {
    button.click();
    return Date.now();
  });
  await app.tab.waitForEvent("load");
  const shownMs = await app.tab.evaluate(
    async () => performance.timeOrigin + (await window.stopwatch.seen("h1", "Welcome back")),
  );
  return shownMs - pressedMs;
}
