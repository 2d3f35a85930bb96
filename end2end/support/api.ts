/** Someone who talks to the server directly, with no browser and no faults in between. */

import { randomUUID } from "node:crypto";
import { SYNC_PATH, type SyncReply } from "./exchange.ts";
import type { Server } from "./server.ts";

export const ENGINEER = "engineer@example.com";
export const SECOND_ENGINEER = "engineer2@example.com";
export const DISPATCHER = "dispatcher@example.com";
export const DEMO_PASSWORD = "demo";

const BATCH_INTENTS = 2_000;
const HEADERS = { "content-type": "application/json", "x-jobsheet": "1" };

export interface Details {
  title: string;
  customer: string;
  phone: string;
  address: string;
  access_notes: string;
  description: string;
}

export interface Schedule {
  start_ms: number;
  minutes: number;
}

export interface NewJob {
  details: Details;
  place?: Place | null;
  engineer: string | null;
  schedule: Schedule | null;
  checklist: Form | null;
  extras?: [name: string, value: string][];
}

export interface Place {
  site: string;
  asset: string | null;
}

export interface Form {
  name?: string;
  version?: number;
  items: { label: string; kind?: unknown; is_required?: boolean }[];
}

interface Stamp {
  by: string;
  done_ms: number;
  flag: string | null;
}

/** The parts of a stored job that tests look at. `crates/domain` defines the whole. */
export interface Job {
  id: string;
  life: unknown;
  details: Details;
  place: Place | null;
  visits: { id: string; engineer: string | null; status: unknown; schedule: Schedule | null }[];
  checklists: { form: Form; answers: { item: number; value: unknown; stamp: Stamp }[] }[];
  timeline: { stamp: Stamp; event: Record<string, unknown> }[];
}

export interface Intent {
  id: string;
  counter: number;
  unit: string;
  done_ms: number;
  version: number;
  action: unknown;
}

interface Profile {
  firm: string;
  user: { id: string };
}

export function plainJob(title: string, engineer: string | null, startMs = Date.now()): NewJob {
  return {
    details: { title, customer: "", phone: "", address: "", access_notes: "", description: "" },
    engineer,
    schedule: { start_ms: startMs, minutes: 60 },
    checklist: null,
  };
}

/** Without a `unit`, it creates one. */
export function intent(counter: number, action: unknown, unit?: string): Intent {
  const id = randomUUID();
  return { id, counter, unit: unit ?? id, done_ms: Date.now(), version: 1, action };
}

export class Caller {
  readonly #server: Server;
  readonly #profile: Profile;
  readonly #cookie: string;
  readonly #device = randomUUID();
  #counter = 0;

  private constructor(server: Server, profile: Profile, cookie: string) {
    this.#server = server;
    this.#profile = profile;
    this.#cookie = cookie;
  }

  static async signIn(server: Server, email: string, password = DEMO_PASSWORD): Promise<Caller> {
    const body = JSON.stringify({ email, password });
    const url = `${server.origin}/api/session`;
    const response = await fetch(url, { method: "POST", headers: HEADERS, body });
    if (!response.ok) throw new Error(`${email} could not sign in: ${await response.text()}`);
    const cookie = response.headers.getSetCookie().map((line) => line.split(";")[0]);
    return new Caller(server, (await response.json()) as Profile, cookie.join("; "));
  }

  /** Resolves to the new jobs' ids. */
  async create(jobs: NewJob[]): Promise<string[]> {
    return this.#createAll(jobs.map((create) => ({ create })));
  }

  /** `record` is its kind and content, such as `"part"`. */
  async createRecords(record: unknown, all: Record<string, string>[]): Promise<string[]> {
    return this.#createAll(all.map((properties) => ({ create_record: { record, properties } })));
  }

  async #createAll(actions: unknown[]): Promise<string[]> {
    const intents = actions.map((action) => intent(++this.#counter, action));
    for (let start = 0; start < intents.length; start += BATCH_INTENTS) {
      await this.#apply(intents.slice(start, start + BATCH_INTENTS));
    }
    return intents.map(({ id }) => id);
  }

  async act(unit: string, action: unknown): Promise<void> {
    await this.#apply([intent(++this.#counter, action, unit)]);
  }

  async reassign(job: Job, to: string | null): Promise<void> {
    const swap = { from: job.visits[0]?.engineer, to };
    await this.act(job.id, { edit: { assign: { visit: job.id, swap } } });
  }

  async edit(job: Job, field: keyof Details, to: string): Promise<void> {
    await this.act(job.id, { edit: { detail: { field, swap: { from: job.details[field], to } } } });
  }

  get(path: string): Promise<Response> {
    return fetch(this.#server.origin + path, { headers: { cookie: this.#cookie } });
  }

  post(path: string, body: unknown): Promise<Response> {
    const headers = { ...HEADERS, cookie: this.#cookie };
    return fetch(this.#server.origin + path, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
  }

  /** Sends intents and pulls nothing. */
  push(intents: Intent[]): Promise<Response> {
    const { firm, user } = this.#profile;
    const identity = { firm, user: user.id, device: this.#device };
    return this.post(SYNC_PATH, { wire: 1, ...identity, cursor: null, push_only: true, intents });
  }

  async #apply(intents: Intent[]): Promise<void> {
    const text = await (await this.push(intents)).text();
    const { receipts } = JSON.parse(text) as Partial<SyncReply>;
    const applied = receipts?.filter(({ outcome }) => outcome === "applied");
    if (applied?.length !== intents.length) throw new Error(`Not applied: ${text.slice(0, 500)}`);
  }
}
