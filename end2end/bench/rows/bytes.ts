/** What crosses the network, which no profile changes. */

import { Records } from "../../support/records.ts";
import { firmWith, install, openList, signIn, synced } from "../ours/firm.ts";
import { UNLIMITED } from "../profiles.ts";
import { record } from "../report.ts";
import { type Visit, visit } from "../scene.ts";
import { shows } from "../stopwatch.ts";
import { JOBS, MANY_JOBS, mark } from "../workload.ts";

interface Traffic {
  /** As sent, so after compression. */
  bodiesKb: number;
  withHeadersKb: number;
}

/** Puts the device's own link behind the wire until disposed of, as only that can see bodies. */
function throughLink({ wire, device }: Visit): Disposable {
  const { serverPort } = wire;
  wire.serverPort = device.link.port;
  wire.connect();
  return { [Symbol.dispose]: () => (wire.serverPort = serverPort) };
}

/** Both ways, from `cause` until the wire is quiet. Bodies count if their path matches. */
async function traffic(at: Visit, paths: RegExp, cause: () => Promise<unknown>): Promise<Traffic> {
  const { wire, device } = at;
  await wire.untilQuiet();
  let bodies = 0;
  const meter = device.link.intercept(paths, async (request, forward) => {
    const reply = await forward();
    bodies += request.body.length + reply.body.length;
    return reply;
  });
  const before = wire.bytes.up + wire.bytes.down;
  await cause();
  await wire.untilQuiet();
  meter.remove();
  if (bodies === 0) throw new Error("Nothing was sent");
  const all = wire.bytes.up + wire.bytes.down - before;
  return { bodiesKb: bodies / 1_000, withHeadersKb: all / 1_000 };
}

export async function measureBytes(): Promise<void> {
  for (const [jobs, size] of [
    [JOBS, "10,000"],
    [MANY_JOBS, "100,000"],
  ] as const) {
    const { server, office, ids } = await firmWith(jobs);
    await using at = await visit(await synced(jobs), UNLIMITED);
    using _ = throughLink(at);
    const app = await openList(at, jobs);
    await app.go("Sync");
    await shows(at, ".banner", "Up to date");
    const idle = await traffic(at, /^\/api\//, () => app.button("Sync now").click());

    const job = new Records(server).job(ids[0] ?? "");
    const title = `Renamed ${mark(0)}`;
    await at.tab.evaluate((id) => window.stopwatch.follow(`/jobs/${id}`), job.id);
    const changed = await traffic(at, /^\/api\//, async () => {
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
  using _ = throughLink(at);
  const { bodiesKb } = await traffic(at, /^\/(?!api\/)/, () => install(at).then(() => signIn(at)));
  record("An engineer's download to install, kB", bodiesKb, { target: 500 });
}
