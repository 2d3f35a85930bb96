/** Looking into, and damaging, the app's offline cache. */

import { expect, type Page } from "@playwright/test";

export const WASM = /app-\w+_bg\.wasm$/;
export const OFFICE_FILE = /^\/jobsheet-office/;

export function cachedPaths(tab: Page): Promise<string[]> {
  return tab.evaluate(async () => {
    const opened = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    const requests = await Promise.all(opened.map((cache) => cache.keys()));
    return requests.flat().map((request) => new URL(request.url).pathname);
  });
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

/** Has the browser look for a new worker, and resolves to the state in which its install ends. */
export function tryUpdate(tab: Page): Promise<ServiceWorkerState> {
  return tab.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing;
    if (!worker) throw new Error("No new worker was found");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve));
    return worker.state;
  });
}
