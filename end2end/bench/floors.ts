/** What the browser and the link cost with no app in the way. */

import type { Page } from "@playwright/test";
import type { Device } from "../support/device.ts";
import type { Press } from "./presses.ts";
import { lap } from "./stopwatch.ts";

/** From a press of a bare button until its one strict IndexedDB write shows in the DOM. */
export async function rawPresses(device: Device, press: Press, count: number): Promise<number[]> {
  const tab = await device.context.newPage();
  // Any page of this origin that is not the app.
  await tab.goto("/healthz");
  await tab.evaluate(async () => {
    const opening = indexedDB.open("bench-floor");
    opening.onupgradeneeded = () => opening.result.createObjectStore("records");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    document.body.innerHTML = "<button>Store</button><p></p>";
    let n = 0;
    document.querySelector("button")?.addEventListener("click", () => {
      const write = opening.result.transaction("records", "readwrite", { durability: "strict" });
      write.objectStore("records").put("x".repeat(300), n);
      write.commit();
      write.oncomplete = () => document.querySelector("p")?.replaceChildren(`stored ${n++}.`);
    });
  });
  const samples = [];
  for (let n = 0; n < count; n++) {
    samples.push(
      await lap(tab, "click", ["p", `stored ${n}.`], () => press(tab.locator("button"))),
    );
  }
  await tab.close();
  return samples;
}

/** One request that does next to nothing. */
export function roundTrip(tab: Page): Promise<number> {
  return tab.evaluate(async () => {
    const startMs = performance.now();
    await (await fetch("/healthz")).text();
    return performance.now() - startMs;
  });
}
