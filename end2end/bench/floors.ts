/** What the browser and the link cost with no app in the way. */

import type { Page } from "@playwright/test";

/** Times of strict IndexedDB transactions that each put one small record. */
export function rawWrites(tab: Page, count: number): Promise<number[]> {
  return tab.evaluate(async (count) => {
    const opening = indexedDB.open("bench-floor");
    opening.onupgradeneeded = () => opening.result.createObjectStore("records");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const samples = [];
    for (let n = 0; n < count; n++) {
      // Spaced like taps, as back-to-back writes keep the threads on the way awake.
      await new Promise((resolve) => setTimeout(resolve, 30));
      const startMs = performance.now();
      const transaction = opening.result.transaction("records", "readwrite", {
        durability: "strict",
      });
      transaction.objectStore("records").put("x".repeat(300), n);
      await new Promise((resolve) => (transaction.oncomplete = resolve));
      samples.push(performance.now() - startMs);
    }
    opening.result.close();
    return samples;
  }, count);
}

/** One request that does next to nothing. */
export function roundTrip(tab: Page): Promise<number> {
  return tab.evaluate(async () => {
    const startMs = performance.now();
    await (await fetch("/healthz")).text();
    return performance.now() - startMs;
  });
}
