/** A real touch, which Chromium schedules differently from a click event. */

import { WAITING } from "../../support/app.ts";
import type { Device } from "../../support/device.ts";
import { SYNC_PATH } from "../../support/exchange.ts";
import { noSignal } from "../../support/faults.ts";
import { byTouch } from "../presses.ts";
import { percentile, record } from "../report.ts";
import { lap } from "../stopwatch.ts";
import { phone } from "./rig.ts";

const TOUCHES = 60;

/** From a press of a bare button until its one strict IndexedDB write shows in the DOM. */
async function rawTouches(device: Device): Promise<number[]> {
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
  for (let n = 0; n < TOUCHES; n++) {
    samples.push(
      await lap(tab, "click", ["p", `stored ${n}.`], () => byTouch(tab.locator("button"))),
    );
  }
  await tab.close();
  return samples;
}

export async function measureTouch(): Promise<void> {
  await using rig = await phone();
  const { app, device, ids } = rig;
  // Not `cut`, as the bare button's page has to load.
  device.link.intercept(SYNC_PATH, noSignal);
  const samples = [];
  for (const id of ids.slice(0, TOUCHES)) {
    await app.tab.evaluate((id) => window.stopwatch.follow(`/jobs/${id}`), id);
    const press = (): Promise<void> => byTouch(app.button("Start work"));
    samples.push(await lap(app.tab, "click", [".job-head .badge", WAITING], press));
  }
  const reference = { name: "a bare button", value: percentile(await rawTouches(device), 0.95) };
  record("A real touch until the badge is in the DOM, p95 ms", percentile(samples, 0.95), {
    reference,
  });
}
