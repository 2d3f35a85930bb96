/** Installing the app on a device, and looking into its offline cache. */

import { expect, type Locator, type Page } from "@playwright/test";
import type { Device } from "./device.ts";

export const WASM = /_bg\.wasm$/;

export const jobsHeading = (tab: Page): Locator =>
  tab.getByRole("heading", { name: "Jobs", exact: true });
export const firstJob = (tab: Page): Locator =>
  tab.locator('a[href^="/jobs/"]:not([href$="/new"])').first();
export const updateNotice = (tab: Page): Locator => tab.getByText("A new version is ready");

export function cachedPaths(tab: Page): Promise<string[]> {
  return tab.evaluate(async () => {
    const opened = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    const requests = await Promise.all(opened.map((cache) => cache.keys()));
    return requests.flat().map((request) => new URL(request.url).pathname);
  });
}

export async function untilControlled(tab: Page): Promise<void> {
  await tab.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}

export async function signIn(device: Device): Promise<Page> {
  const tab = await device.openTab();
  await tab.getByLabel("Email").fill("engineer@example.com");
  await tab.getByLabel("Password").fill("demo");
  await tab.getByRole("button", { name: "Sign in", exact: true }).click();
  await expect(jobsHeading(tab)).toBeVisible();
  return tab;
}

export async function install(device: Device): Promise<Page> {
  const tab = await signIn(device);
  await untilControlled(tab);
  return tab;
}

export async function loseCachedFiles(tab: Page, pattern: RegExp): Promise<void> {
  const lost = (await cachedPaths(tab)).filter((path) => pattern.test(path));
  expect(lost).not.toEqual([]);
  await tab.evaluate(async (paths) => {
    for (const name of await caches.keys()) {
      for (const path of paths) await (await caches.open(name)).delete(path, { ignoreVary: true });
    }
  }, lost);
  await clearHttpCache(tab);
}

/** It would otherwise stand in for the worker's own copy of a hashed file. */
export async function clearHttpCache(tab: Page): Promise<void> {
  await (await tab.context().newCDPSession(tab)).send("Network.clearBrowserCache");
}
