/** What one request costs an idle server. */

import { Caller, DISPATCHER, intent } from "../../support/api.ts";
import { Records } from "../../support/records.ts";
import { Server } from "../../support/server.ts";
import { median, record } from "../report.ts";
import { makeJobs } from "../workload.ts";

const REPEATS = 5;

export async function measureCommit(): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const server = stack.adopt(await Server.create(), (it) => it.dispose());
  const office = await Caller.signIn(server, DISPATCHER);
  const owner = new Records(server).userId(DISPATCHER);
  for (const size of [1, 1_000]) {
    const samples = [];
    for (let n = 0; n < REPEATS; n++) {
      const batch = makeJobs(n * size, size, owner).map((create, at) => intent(at + 1, { create }));
      const startMs = performance.now();
      const response = await office.push(batch);
      if (!(await response.text()).includes('"applied"')) throw new Error("The batch was refused");
      samples.push(performance.now() - startMs);
    }
    record(
      `A request to the server with a batch of ${size.toLocaleString("en")}, ms`,
      median(samples),
    );
  }
}
