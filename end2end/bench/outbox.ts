/** Filling the outbox, and draining it. */

import type { NewJob } from "../support/api.ts";
import type { App } from "../support/app.ts";
import type { Device } from "../support/device.ts";

export interface Drain {
  /** From the first request leaving until the banner says that nothing is waiting. */
  ms: number;
  requests: number;
  requestsWithIntents: number;
  uploadBytes: number;
}

/** Goes through the real form, from inside the page for speed. */
export async function queue(app: App, jobs: NewJob[]): Promise<void> {
  await app.tab.evaluate(async (jobs) => {
    const type = (label: string, text: string): void => {
      const input = [...document.querySelectorAll("label")].find(
        (l) => l.textContent === label,
      )?.control;
      (input as HTMLInputElement).value = text;
      input?.dispatchEvent(new Event("input", { bubbles: true }));
    };
    for (const { details, checklist } of jobs) {
      document.querySelector<HTMLElement>('nav a[href="/jobs/new"]')?.click();
      await window.stopwatch.seen("h1", "New job");
      type("Title", details.title);
      type("Customer", details.customer);
      type("Phone", details.phone);
      type("Address", details.address);
      type("Checklist", checklist?.items.map(({ label }) => label).join("\n") ?? "");
      document.querySelector("form")?.requestSubmit();
      await window.stopwatch.seen("h1", details.title);
    }
  }, jobs);
}

/** `reconnect` must start the sync. */
export async function drain(
  app: App,
  device: Device,
  reconnect: () => Promise<void>,
): Promise<Drain> {
  await app.tab.evaluate(() => {
    const original = window.fetch.bind(window);
    const began = new Promise<number>((resolve) => {
      // The request is built and compressed first, so start from the app's own announcement.
      void window.stopwatch.seen(".banner", "Syncing").then(resolve);
      window.fetch = (...values) => {
        if (navigator.onLine) resolve(performance.now());
        return original(...values);
      };
    });
    const ended = window.stopwatch.seen(".banner", "Up to date");
    window.laps.push(Promise.all([began, ended]).then(([from, to]) => to - from));
  });
  const before = device.link.exchanges.length;
  await reconnect();
  const ms = await app.tab.evaluate(() => window.laps.pop() ?? NaN);
  const exchanges = device.link.exchanges.slice(before);
  return {
    ms,
    requests: exchanges.length,
    requestsWithIntents: exchanges.filter(({ request }) => request.intents.length > 0).length,
    uploadBytes: exchanges.reduce((sum, { requestBytes }) => sum + requestBytes, 0),
  };
}
