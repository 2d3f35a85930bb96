/** The other contestants, and their trials. What runs in their pages is under `page`. */

import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once as next } from "node:events";
import path from "node:path";
import { removeFolder, temporaryFolder } from "../../support/paths.ts";
import type { Contestant, Figures } from "../contest.ts";
import { once } from "../once.ts";
import { patiently } from "../patience.ts";
import { REST_MS } from "../presses.ts";
import type { Profile } from "../profiles.ts";
import { median } from "../report.ts";
import { lasting, prepare, type Scene, type Visit, visit } from "../scene.ts";
import { Wire } from "../wire.ts";
import { JOBS, mark, QUEUED } from "../workload.ts";
import { dayOf, peerJobs } from "./jobs.ts";
import type { PeerJob } from "./page/shell.ts";

/** Workbox sends one request for each job, so it drains a few and its time is multiplied. */
const WORKBOX_QUEUED = 20;

const serve = once<undefined, Promise<Wire>>(async () => {
  const cwd = lasting.adopt(await temporaryFolder("peers"), removeFolder);
  const server = fork(path.join(import.meta.dirname, "server.ts"), process.argv.slice(2), { cwd });
  lasting.defer(() => void server.kill());
  const port = await new Promise<number>((resolve, reject) => {
    server.once("message", resolve);
    void next(server, "exit").then(() => reject(new Error("The peers' server did not start")));
  });
  return lasting.use(await Wire.open(port));
});

/** Straight to the server, past the wire. */
async function ask<Reply>(method: string, url: string, body?: unknown): Promise<Reply> {
  const { serverPort } = await serve(undefined);
  const asking = fetch(`http://127.0.0.1:${serverPort}${url}`, {
    method,
    body: JSON.stringify(body),
  });
  const response = await patiently(url, asking);
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return (await response.json()) as Reply;
}

function mustBe(wanted: number, found: number, where: string): void {
  if (found !== wanted) throw new Error(`${where} has ${found} jobs, and not ${wanted}`);
}

export class Peer implements Contestant {
  readonly name: string;
  readonly kind: Contestant["kind"];
  readonly isSlow: boolean;
  readonly #page: string;

  constructor(name: string, kind: Contestant["kind"], page: string, isSlow = false) {
    [this.name, this.kind, this.#page, this.isSlow] = [name, kind, page, isSlow];
  }

  async drain(profile: Profile): Promise<Figures> {
    const count = this.#outboxJobs;
    await using at = await visit(await this.toDrain(), profile);
    await this.#load(at);
    const inbox = `/inbox-${randomUUID()}`;
    await ask("PUT", inbox);
    at.wire.connect(profile);
    const before = at.wire.bytes.up;
    const ms = await at.tab.evaluate((inbox) => window.peer.time((it) => it.drain(inbox)), inbox);
    const { doc_count } = await ask<{ doc_count: number }>("GET", inbox);
    mustBe(count, doc_count + (await ask<number>("POST", "/call/take-received", 0)), "The server");
    const kb = (at.wire.bytes.up - before) / 1_000;
    return { online: (ms * QUEUED) / count, onlineKb: (kb * QUEUED) / count };
  }

  async firstSync(profile: Profile): Promise<Figures> {
    await using at = await visit(await this.toSync(), profile);
    const before = at.wire.bytes.down;
    const all = await this.#fill(at, JOBS, profile);
    const kb = (at.wire.bytes.down - before) / 1_000;
    const held = await at.tab.evaluate(async () => (await (await window.peer.store).all()).length);
    mustBe(JOBS, held, this.name);
    return { all, kb };
  }

  async coldStart(profile: Profile, jobs: number): Promise<Figures> {
    await using at = await visit(await this.toStart(jobs), profile);
    const query = new URLSearchParams({ day: dayOf(Date.now()), search: mark(jobs - 1) });
    await at.tab.goto(`/${this.#page}.html#${query}`);
    const start = await at.tab.evaluate(() => window.peer.start);
    if (!start?.listed || start.found !== 1) throw new Error(`${this.name} did not find its jobs`);
    mustBe(jobs, start.held, this.name);
    return { first: start.firstMs, all: start.allMs };
  }

  async act(profile: Profile, count: number): Promise<Figures> {
    await using at = await visit(await this.toAct(), profile);
    await this.#load(at);
    return { committed: median(await this.#add(at, peerJobs(JOBS, count), REST_MS)) };
  }

  toDrain(): Promise<Scene> {
    return this.#queued(this.#outboxJobs);
  }

  async toSync(): Promise<Scene> {
    await this.#stock(JOBS);
    return this.#queued(0);
  }

  toAct(): Promise<Scene> {
    // Workbox holds requests, and no jobs.
    return this === WORKBOX ? this.#queued(0) : this.toStart(JOBS);
  }

  get #outboxJobs(): number {
    return this === WORKBOX ? WORKBOX_QUEUED : QUEUED;
  }

  #stock(jobs: number): Promise<unknown> {
    return ask("POST", this === POUCHDB ? "/call/stock-pouchdb" : "/call/stock", jobs);
  }

  readonly #queued = once(async (count: number): Promise<Scene> => {
    const fill = async (at: Visit): Promise<void> => {
      await this.#load(at);
      await this.#add(at, peerJobs(0, count), 0);
    };
    return prepare(
      `${this.name} with ${count} queued`,
      { wire: await serve(undefined) },
      fill,
      (at) => this.#load(at),
    );
  });

  readonly toStart = once(async (jobs: number): Promise<Scene> =>
    prepare(
      `${this.name} with ${jobs}`,
      await this.#queued(0),
      (at) => this.#fill(at, jobs),
      (at) => this.#load(at),
    ),
  );

  async #load({ tab }: Visit): Promise<void> {
    await tab.goto(`/${this.#page}.html`);
    await tab.evaluate(() => window.peer.store.then(() => undefined));
  }

  async #fill(at: Visit, jobs: number, profile?: Profile): Promise<number> {
    await this.#stock(jobs);
    await this.#load(at);
    at.wire.connect(profile);
    return at.tab.evaluate((jobs) => window.peer.time((it) => it.fill(jobs)), jobs);
  }

  #add({ tab }: Visit, jobs: PeerJob[], restMs: number): Promise<number[]> {
    return tab.evaluate(
      async ([jobs, restMs]) => {
        const samples = [];
        for (const job of jobs) {
          if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
          samples.push(await window.peer.time((it) => it.add(job)));
        }
        return samples;
      },
      [jobs, restMs] as const,
    );
  }
}

export const RAW_ROWS = new Peer("raw rows", "raw", "rows");
export const RAW_PACKED = new Peer("raw packed", "raw", "packed");
export const RXDB = new Peer("RxDB", "library", "rxdb");
export const POUCHDB = new Peer("PouchDB", "library", "pouchdb", true);
export const WORKBOX = new Peer("Workbox", "library", "workbox", true);
