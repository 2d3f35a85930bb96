/** What the server's database holds, which is what the office really has. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Form, Job } from "./api.ts";
import type { Server } from "./server.ts";

export interface AuditRow {
  intent_id: string;
  unit_id: string;
  kind: string;
  action: string;
  done_ms: number;
  synced_ms: number;
  rejection: string | null;
}

interface Events {
  note: { text: string };
  part: { part: { name: string; code: string }; quantity: number };
  time: { activity: string; span: { start_ms: number; end_ms: number | null }; is_typed: boolean };
  photo: {
    photo: { images: { full: string; thumbnail: string }; caption: string };
    is_stored: boolean;
  };
  signature: { signer: string; name: string; strokes: number[][][] };
}

export interface FirmRecord {
  id: string;
  properties: Record<string, string>;
  content:
    | string
    | {
        site?: { assets: { id: string; properties: Record<string, string> }[] };
        template?: Form;
      };
}

export class Records {
  readonly #server: Server;
  readonly #seeded: number;

  /** The audit trail is read from this moment on, to leave out the demo's own history. */
  constructor(server: Server) {
    this.#server = server;
    this.#seeded = server.sql<{ version: number }>("SELECT version FROM firm")[0]?.version ?? 0;
  }

  userId(email: string): string {
    const [user] = this.#server.sql<{ id: string }>("SELECT id FROM users WHERE email = ?", email);
    if (!user) throw new Error(`There is no ${email}`);
    return user.id;
  }

  job(id: string): Job {
    const [job] = this.#jobs("WHERE id = ?", id);
    if (!job) throw new Error(`There is no job ${id}`);
    return job;
  }

  /** Earliest first. */
  openJobs(email: string): Job[] {
    const engineer = this.userId(email);
    return this.#jobs("ORDER BY listed_ms").filter(
      ({ visits: [visit] }) => visit?.engineer === engineer && visit.status !== "completed",
    );
  }

  /** One user's intents, in the order of commit. */
  audit(email: string): AuditRow[] {
    const query =
      "SELECT * FROM audit WHERE user_id = ? AND commit_order > ? ORDER BY commit_order";
    return this.#server.sql<AuditRow>(query, this.userId(email), this.#seeded);
  }

  /** The text of a job's notes, oldest first. */
  notes(id: string): string[] {
    return this.events(id, "note").map(({ text }) => text);
  }

  /** A job's events of one kind, oldest first. */
  events<Kind extends keyof Events>(id: string, kind: Kind): Events[Kind][] {
    const events = this.job(id).timeline.map(({ event }) => event[kind]);
    return events.filter((event) => event !== undefined) as Events[Kind][];
  }

  /** The record with this name whose content is of this kind. */
  record(kind: string, name: string): FirmRecord {
    const rows = this.#server.sql<{ document: string }>("SELECT document FROM records");
    const found = rows
      .map(({ document }) => JSON.parse(document) as FirmRecord)
      .find(({ properties, content }) => {
        const kinds = typeof content === "string" ? [content] : Object.keys(content);
        return properties.name === name && kinds.includes(kind);
      });
    if (!found) throw new Error(`There is no ${kind} named ${name}`);
    return found;
  }

  /** The files in a job's photo folder, by name. */
  images(id: string): Map<string, Buffer> {
    const folder = path.join(this.#server.folder, "photos", id);
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return new Map(names.map((name) => [name, readFileSync(path.join(folder, name))]));
  }

  #jobs(clause: string, ...values: string[]): Job[] {
    const rows = this.#server.sql<{ document: string }>(
      `SELECT document FROM jobs ${clause}`,
      ...values,
    );
    return rows.map(({ document }) => JSON.parse(document) as Job);
  }
}
