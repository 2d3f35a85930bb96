/** Queues each push without trying the network first, and replays them when the page says. */

import { Queue } from "workbox-background-sync";

/** The compiler has a page's types, and not a worker's. */
declare const self: {
  clients: { claim(): Promise<void> };
  onactivate: (event: { waitUntil(work: Promise<void>): void }) => void;
  onfetch: (event: { request: Request; respondWith(reply: Promise<Response>): void }) => void;
};

const queue = new Queue("jobs", { onSync: () => undefined });

self.onactivate = (event) => event.waitUntil(self.clients.claim());
self.onfetch = (event) => {
  const { request } = event;
  const answer = (work: Promise<void>): void =>
    event.respondWith(work.then(() => Response.json(null)));
  if (request.url.endsWith("/call/push")) answer(queue.pushRequest({ request }));
  if (request.url.endsWith("/call/replay")) answer(queue.replayRequests());
};
