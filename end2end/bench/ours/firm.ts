/** The real server, with one engineer who holds the workload's jobs and no others. */

import { randomUUID } from "node:crypto";
import { cp } from "node:fs/promises";
import { Caller, DISPATCHER, ENGINEER } from "../../support/api.ts";
import { App } from "../../support/app.ts";
import { removeFolder, temporaryFolder } from "../../support/paths.ts";
import { Server } from "../../support/server.ts";
import { once } from "../once.ts";
import { lasting, prepare, type Scene, settingUp, type Visit } from "../scene.ts";
import { shows } from "../stopwatch.ts";
import { Wire } from "../wire.ts";
import { makeJobs, QUEUED } from "../workload.ts";
import { queue } from "./outbox.ts";

export const EMAIL = "crew@example.com";
/** The last tab of the list counts every job. */
export const ALL_TAB = ".tabs button:last-child";

const STRETCH_JOBS = 20_000;

export interface Firm {
  server: Server;
  office: Caller;
  wire: Wire;
  /** By each job's number in the workload. */
  ids: string[];
}

/** With the demo's password. Gives their id. */
export function addEngineer(server: Server, email: string, name: string): string {
  const id = randomUUID();
  const insert = `INSERT INTO users (id, email, name, role, password_hash)
    SELECT ?, ?, ?, role, password_hash FROM users WHERE email = ?`;
  server.sql(insert, id, email, name, ENGINEER);
  // The server reads the people again only after a commit that says they have changed.
  server.sql("INSERT INTO commits (version, token) SELECT version + 1, 0 FROM firm");
  server.sql("UPDATE firm SET version = version + 1, people_version = version + 1");
  return id;
}

export const firmWith = once(async (jobs: number): Promise<Firm> => {
  using _ = settingUp(`a server with ${jobs}`);
  const server = lasting.adopt(await Server.create(), (it) => it.dispose());
  const office = await Caller.signIn(server, DISPATCHER);
  const ids = await office.create(makeJobs(0, jobs, addEngineer(server, EMAIL, "Crew")));
  return { server, office, ids, wire: lasting.use(await Wire.open(server.port)) };
});

/** Until disposed of, after which the server has the data that it has now. */
export async function borrow({ server }: Firm): Promise<AsyncDisposable> {
  const copy = await temporaryFolder("data");
  const replace = async (from: string, to: string): Promise<void> => {
    await server.stop();
    await removeFolder(to);
    await cp(from, to, { recursive: true });
    // Or the server would take the copy for a restore, and end every sign-in.
    server.sql("UPDATE firm SET file_mark = NULL");
    await server.start();
  };
  await replace(server.folder, copy);
  const giveBack = (): Promise<void> => replace(copy, server.folder);
  return { [Symbol.asyncDispose]: () => giveBack().finally(() => removeFolder(copy)) };
}

/** Loads the list, and resolves once it has all `jobs`. */
export async function openList(at: Visit, jobs: number): Promise<App> {
  await at.tab.goto("/");
  await shows(at, ALL_TAB, `All ${jobs}`);
  return new App(at.tab);
}

/** Resolves when the app can start offline and the link has gone quiet. */
export async function install({ tab, wire }: Visit): Promise<App> {
  const app = new App(tab);
  await tab.goto("/");
  await app.untilCached();
  await wire.untilQuiet();
  return app;
}

export async function signIn(at: Visit, jobs = 0): Promise<void> {
  await new App(at.tab).signIn(EMAIL);
  // A wait for each stretch, as a large first sync can take minutes on a busy machine.
  for (let held = STRETCH_JOBS; held < jobs; held += STRETCH_JOBS) {
    await at.tab.evaluate(
      ([allTab, held]) =>
        window.stopwatch.until(
          () => Number(document.querySelector(`${allTab} span`)?.textContent) >= held,
        ),
      [ALL_TAB, held] as const,
    );
  }
  await shows(at, ".banner", "Up to date");
}

export const installed = once(async (jobs: number): Promise<Scene> =>
  prepare("Jobsheet, installed", await firmWith(jobs), install, install),
);

export const synced = once(async (jobs: number): Promise<Scene> => {
  const fill = async (at: Visit): Promise<void> => {
    await install(at);
    await signIn(at, jobs);
    await at.wire.untilQuiet();
  };
  return prepare(`Jobsheet with ${jobs}`, await firmWith(jobs), fill, (at) => openList(at, jobs));
});

/** With `QUEUED` more jobs in its outbox. */
export const queued = once(async (jobs: number): Promise<Scene> => {
  const fill = async (at: Visit): Promise<void> => {
    at.wire.cut();
    await openList(at, jobs);
    await queue(at.tab, makeJobs(jobs, QUEUED, ""));
  };
  return prepare("Jobsheet's queue", await synced(jobs), fill, (at) => openList(at, jobs + QUEUED));
});
