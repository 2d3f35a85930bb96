/** The bare page around a peer's store. */

import type { NewJob } from "../../../support/api.ts";

/** The size of batch that the libraries sync fastest with. */
export const BATCH = 1_000;
const SCREEN_ROWS = 24;

export type PeerJob = NewJob & { id: string };

/** Each call resolves only once its writes are committed. */
export interface Store {
  add(job: PeerJob): Promise<unknown>;
  /** Sends what was added. `inbox` is the database for a peer that needs its own. */
  drain(inbox: string): Promise<unknown>;
  /** Downloads and stores the workload of this size. */
  fill(count: number): Promise<unknown>;
  /** The first jobs with ids in this range. */
  between(low: string, high: string, limit: number): Promise<NewJob[]>;
  all(): Promise<NewJob[]>;
}

type Start = Record<"firstMs" | "allMs" | "listed" | "held" | "found", number>;

declare global {
  interface Window {
    peer: {
      store: Promise<Store>;
      /** Present if the address asks for a day's list and then a search. */
      start: Promise<Start> | undefined;
      time(work: (store: Store) => Promise<unknown>): Promise<number>;
    };
  }
}

export async function call<Reply>(name: string, body: unknown): Promise<Reply> {
  const response = await fetch(`/call/${name}`, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${name} was answered with ${response.status}`);
  return (await response.json()) as Reply;
}

function draw(jobs: NewJob[]): number {
  const rows = jobs.map(({ details: { title, customer, address } }) =>
    Object.assign(document.createElement("li"), { textContent: `${title} ${customer} ${address}` }),
  );
  document.querySelector("ul")?.replaceChildren(...rows);
  return performance.now();
}

async function start(store: Store, day: string, search: string): Promise<Start> {
  const listed = await store.between(day, `${day}~`, SCREEN_ROWS);
  const firstMs = draw(listed);
  const held = await store.all();
  const found = held.filter(({ details }) => details.title.includes(search));
  const allMs = draw(found);
  return { firstMs, allMs, listed: listed.length, held: held.length, found: found.length };
}

/** A peer leaves out what it does not take part in. */
export function show(opening: Promise<Partial<Store>>): void {
  const store = opening as Promise<Store>;
  const { day, search } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  window.peer = {
    store,
    start: day && search ? store.then((opened) => start(opened, day, search)) : undefined,
    async time(work) {
      const opened = await store;
      const startMs = performance.now();
      await work(opened);
      return performance.now() - startMs;
    },
  };
}
