/** What crosses the network, which no profile changes. */

import { Records } from "../../support/records.ts";
import { Meter } from "../meter.ts";
import { firmWith, install, openList, signIn, synced } from "../ours/firm.ts";
import { UNLIMITED } from "../profiles.ts";
import { record } from "../report.ts";
import { type States, type Visit, visit } from "../scene.ts";
import { shows } from "../stopwatch.ts";
import { JOBS, MANY_JOBS, mark } from "../workload.ts";

interface Traffic {
  /** As sent, so after compression. */
  bodiesKb: number;
  withHeadersKb: number;
}

interface Metered extends AsyncDisposable {
  /** Both ways, from `cause` until the wire is quiet. Bodies count if their path matches. */
  traffic(paths: RegExp, cause: () => Promise<unknown>): Promise<Traffic>;
}

/** Puts a meter behind the wire until disposed of, as the wire cannot tell bodies from headers. */
async function metered({ wire }: Visit): Promise<Metered> {
  const { serverPort } = wire;
  const meter = await Meter.open(serverPort);
  wire.serverPort = meter.port;
  wire.connect();
  const all = (): number => wire.bytes.up + wire.bytes.down;
  return {
    async traffic(paths, cause) {
      await wire.untilQuiet();
      const [bodiesBefore, allBefore] = [meter.bytes(paths), all()];
      await cause();
      await wire.untilQuiet();
      const bodies = meter.bytes(paths) - bodiesBefore;
      if (bodies === 0) throw new Error("Nothing was sent");
      return { bodiesKb: bodies / 1_000, withHeadersKb: (all() - allBefore) / 1_000 };
    },
    [Symbol.asyncDispose]() {
      wire.serverPort = serverPort;
      return meter[Symbol.asyncDispose]();
    },
  };
}

export const bytesStates: States = () => [synced(JOBS), synced(MANY_JOBS)];

export async function measureBytes(): Promise<void> {
  for (const [jobs, size] of [
    [JOBS, "10,000"],
    [MANY_JOBS, "100,000"],
  ] as const) {
    const { server, office, ids } = await firmWith(jobs);
    await using at = await visit(await synced(jobs), UNLIMITED);
    await using link = await metered(at);
    const app = await openList(at, jobs);
    await at.tab.evaluate(() => window.stopwatch.follow("/sync"));
    await shows(at, ".banner", "Up to date");
    const idle = await link.traffic(/^\/api\//, () => app.button("Sync now").click());

    const job = new Records(server).job(ids[0] ?? "");
    const title = `Renamed ${mark(0)}`;
    await at.tab.evaluate((id) => window.stopwatch.follow(`/jobs/${id}`), job.id);
    const changed = await link.traffic(/^\/api\//, async () => {
      await office.edit(job, "title", title);
      await shows(at, "h1", title);
    });

    for (const [what, { bodiesKb, withHeadersKb }, target] of [
      ["nothing new", idle, 1],
      ["one changed field", changed, 2],
    ] as const) {
      record(`Sync of ${what}, ${size} jobs, kB of bodies`, bodiesKb, { target });
      record(`Sync of ${what}, ${size} jobs, kB with HTTP/1.1 headers`, withHeadersKb);
    }
  }
}

export async function measureDownload(): Promise<void> {
  await using at = await visit(await firmWith(0), UNLIMITED);
  await using link = await metered(at);
  const { bodiesKb } = await link.traffic(/^\/(?!api\/)/, () => install(at).then(() => signIn(at)));
  record("An engineer's download to install, kB", bodiesKb, { target: 500 });
}
