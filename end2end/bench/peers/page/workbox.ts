/** Workbox Background Sync, which is an outbox of requests and holds no jobs. */

import { call, show, type Store } from "./shell.ts";

async function open(): Promise<Partial<Store>> {
  const { serviceWorker } = navigator;
  if (!serviceWorker.controller) {
    const claimed = new Promise((resolve) => (serviceWorker.oncontrollerchange = resolve));
    await Promise.all([serviceWorker.register("/workbox-worker.js"), claimed]);
  }
  return { add: (job) => call("push", [job]), drain: () => call("replay", null) };
}

show(open());
