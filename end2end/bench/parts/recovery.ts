/** What the write-ahead log and its operations cost. Every figure is in milliseconds. */

import type { Page } from "@playwright/test";
import { App } from "../../support/app.ts";
import { DEVICE } from "../../support/storage.ts";
import { byScript } from "../presses.ts";
import { median, record } from "../report.ts";
import { addStopwatch, lap } from "../stopwatch.ts";
import { phone } from "./rig.ts";

/** As many finished operations as compaction ever leaves. */
const FULL_LOG = 50;
const READS = 51;
const STARTS = 5;

/** Stores, checks and removes a file until the log is full. */
async function fileWrites(app: App): Promise<number[]> {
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
function recoverySpan(tab: Page): Promise<number> {
  return tab.evaluate(
    () => performance.getEntriesByName("recovery", "measure")[0]?.duration ?? NaN,
  );
}

/** How much longer the device's records take to read with the log than the sign-in does alone. */
async function logReadCost(tab: Page): Promise<number> {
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

async function openHealth(app: App): Promise<number> {
  await app.go("Sync");
  const link = app.tab.getByRole("link", { name: "Device health" });
  return lap(app.tab, "click", [".health dl", "Last recovery"], () => byScript(link));
}

/** From the press until the sign-in page, which follows the purge and a reload. */
async function signOut(app: App): Promise<number> {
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

export async function measureRecovery(): Promise<void> {
  await using rig = await phone();
  const { device } = rig;
  let { app } = rig;
  record("Storing, checking and removing a 3 MB file, ms", median(await fileWrites(app)));
  record("Opening /health with a full log, ms", await openHealth(app));
  device.link.cut();
  const spans = [];
  for (let n = 0; n < STARTS; n++) {
    await device.restart();
    await addStopwatch(device.context);
    app = await App.open(device);
    await app.rows.first().waitFor();
    spans.push(await recoverySpan(app.tab));
  }
  const addedMs = median(spans) + (await logReadCost(app.tab));
  record("Recovery's share of a cold start, with a full log, ms", addedMs, { target: 5 });
  record("Signing out offline, ms", await signOut(app));
}
