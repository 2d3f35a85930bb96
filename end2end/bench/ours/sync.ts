/** Jobsheet's trials of draining, syncing for the first time and starting. */

import type { Page } from "@playwright/test";
import { App } from "../../support/app.ts";
import { SYNC_PATH } from "../../support/exchange.ts";
import type { Figures } from "../contest.ts";
import { profiled } from "../profiler.ts";
import type { Profile } from "../profiles.ts";
import { visit } from "../scene.ts";
import { shows } from "../stopwatch.ts";
import { JOBS, mark, QUEUED, todays } from "../workload.ts";
import * as firm from "./firm.ts";

const FIRST_ROW = ".jobs li";

declare global {
  interface Window {
    requests: { path: string; startMs: number }[];
  }
}

/** Notes each request to the API as it begins. Resource timing misses a reply that is still coming. */
function watchRequests(tab: Page): Promise<void> {
  return tab.evaluate(() => {
    const send = fetch;
    window.requests = [];
    window.fetch = (resource, options) => {
      const url = new URL(resource instanceof Request ? resource.url : resource, location.href);
      const request = { path: url.pathname, startMs: performance.now() };
      if (request.path.startsWith("/api/")) window.requests.push(request);
      return send(resource, options);
    };
  });
}

/** After a failure the app sends a probe first, unless the browser says that it is back online. */
export async function drain(profile: Profile, start: "online" | "probe"): Promise<Figures> {
  const [scene, office] = [await firm.queued(0), await firm.firmWith(0)];
  const stored = (): number => office.server.sql("SELECT id FROM jobs").length;
  await using _ = await firm.borrow(office);
  await using at = await visit(scene, profile);
  const { tab, wire, device } = at;
  const app = await firm.openList(at, QUEUED);
  if (start === "probe") await app.go("Sync");
  await device.context.setOffline(start === "online");
  await tab.waitForFunction((isOnline) => navigator.onLine === isOnline, start === "probe");
  await shows(at, ".banner", "Offline");
  await watchRequests(tab);
  await tab.evaluate(
    (event) => {
      // The app draws its reconnect jitter from this. Its own listener for `online` runs before
      // any that is added here, which is also why the time counts from the event's own stamp.
      Math.random = () => 0;
      const began = new Promise<number>((resolve) => {
        addEventListener(event, ({ timeStamp }) => resolve(timeStamp), true);
      });
      const ended = began.then(() => window.stopwatch.seen(".banner", "Up to date"));
      const span = Promise.all([began, ended]);
      window.laps.push(
        span.then(([beganMs, endedMs]) => endedMs - beganMs),
        span.then(([beganMs]) => window.requests.filter((it) => it.startMs >= beganMs).length),
      );
    },
    start === "online" ? "online" : "click",
  );
  const button = start === "probe" ? await app.button("Sync now").elementHandle() : undefined;
  const [before, sent] = [stored(), wire.bytes.up];
  const [ms = NaN, requests = NaN] = await profiled(at, `drain-${start}`, profile, async () => {
    wire.connect(profile);
    await (button?.dispatchEvent("click") ?? device.context.setOffline(false));
    return tab.evaluate(() => Promise.all(window.laps.splice(0)));
  });
  if (stored() - before !== QUEUED) throw new Error(`The server got ${stored() - before} jobs`);
  return {
    [start]: ms,
    [`${start}Kb`]: (wire.bytes.up - sent) / 1_000,
    [`${start}Requests`]: requests,
  };
}

export async function firstSync(profile: Profile): Promise<Figures> {
  await using at = await visit(await firm.installed(JOBS), profile);
  const { tab, wire } = at;
  wire.connect(profile);
  await firm.install(at);
  await watchRequests(tab);
  await tab.evaluate(
    ([row, allTab, today, jobs]) => {
      const { stopwatch, laps } = window;
      const listed = (): number =>
        Number(document.querySelector(".tabs button:first-child span")?.textContent);
      laps.push(
        new Promise((resolve) =>
          addEventListener("submit", () => resolve(performance.now()), true),
        ),
        stopwatch.until(() => document.querySelector(row) && listed() >= today),
        stopwatch.seen(allTab, `All ${jobs}`),
      );
    },
    [FIRST_ROW, firm.ALL_TAB, todays(JOBS), JOBS] as const,
  );
  const before = wire.bytes.down;
  const [pressed = NaN, today = NaN, all = NaN] = await profiled(
    at,
    "first-sync",
    profile,
    async () => {
      await new App(tab).signIn(firm.EMAIL);
      return tab.evaluate(() => Promise.all(window.laps.splice(0)));
    },
  );
  const requests = await tab.evaluate(() => window.requests);
  const began = requests.find(({ path }) => path === SYNC_PATH)?.startMs ?? NaN;
  const kb = (wire.bytes.down - before) / 1_000;
  return { today: today - began, all: all - began, signIn: began - pressed, kb };
}

/** From the start of navigation, in a new browser with no signal. */
export async function coldStart(profile: Profile, jobs: number): Promise<Figures> {
  await using at = await visit(await firm.synced(jobs), profile);
  await at.tab.addInitScript(
    ([row, allTab, jobs, wanted]) => {
      const search = async (): Promise<number> => {
        await window.stopwatch.seen(allTab, `All ${jobs}`);
        const box = document.querySelector<HTMLInputElement>("input[type=search]");
        box?.focus();
        Object.assign(box ?? {}, { value: wanted });
        box?.dispatchEvent(new Event("input", { bubbles: true }));
        return window.stopwatch.seen(row, wanted);
      };
      window.laps.push(window.stopwatch.seen(row, ""), search());
    },
    [FIRST_ROW, firm.ALL_TAB, jobs, mark(jobs - 1)] as const,
  );
  const [first = NaN, all = NaN] = await profiled(at, `cold-start-${jobs}`, profile, async () => {
    await at.tab.goto("/");
    return at.tab.evaluate(() => Promise.all(window.laps.splice(0)));
  });
  return { first, all };
}
