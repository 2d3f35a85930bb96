/** Every screen, route and command, in a firm of a usual size and in one ten times that. */

import { Server } from "../../support/server.ts";
import { recordGrowth } from "../report.ts";
import { timeCommands, timeUpkeep } from "../wide/commands.ts";
import { fill } from "../wide/firm.ts";
import { timeRoutes, timeSetUp } from "../wide/routes.ts";
import { timeScreens } from "../wide/screens.ts";
import { Timings } from "../wide/timings.ts";

async function survey(times: number): Promise<Timings> {
  await using stack = new AsyncDisposableStack();
  const server = stack.adopt(await Server.create({ demo: false }), (it) => it.dispose());
  const [firm, timings] = [await fill(server, times), new Timings()];
  await timeUpkeep(firm, timings);
  await timeSetUp(firm, timings);
  await timeRoutes(firm, timings, await timeScreens(firm, timings));
  await timeCommands(firm, timings);
  return timings;
}

export async function measureWide(): Promise<void> {
  const [usual, large] = [await survey(1), await survey(10)];
  recordGrowth(
    [...usual.rows].flatMap(([name, { ms: usualMs, isBulk }]) => {
      const largeMs = large.rows.get(name)?.ms;
      return largeMs === undefined ? [] : { name, usualMs, largeMs, isBulk };
    }),
  );
  const failed = new Set([...usual.failed, ...large.failed]);
  if (failed.size > 0) throw new Error(`Not timed: ${[...failed].join("; ")}`);
}
