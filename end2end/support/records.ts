/** What the server's database holds, which is what the office really has. */

import type { Job } from "./api.ts";
import type { Server } from "./server.ts";

export interface AuditRow {
  intent_id: string;
  job_id: string;
  kind: string;
  action: string;
  done_ms: number;
  synced_ms: number;
  rejection: string | null;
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
    const events = this.job(id).timeline.map(({ event }) => event as { note?: { text: string } });
    return events.flatMap(({ note }) => note?.text ?? []);
  }

  #jobs(clause: string, ...values: string[]): Job[] {
    const rows = this.#server.sql<{ document: string }>(
      `SELECT document FROM jobs ${clause}`,
      ...values,
    );
    return rows.map(({ document }) => JSON.parse(document) as Job);
  }
}
