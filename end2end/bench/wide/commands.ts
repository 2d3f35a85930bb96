/** Every command, from its start until it exits. The last of them take the firm away. */

import { writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { DISPATCHER } from "../../support/api.ts";
import { removeFolder, temporaryFolder } from "../../support/paths.ts";
import { PATIENCE_MS } from "../patience.ts";
import { jobsFile, unsentFile } from "./files.ts";
import { type Firm, PASSWORD } from "./firm.ts";
import { run } from "./program.ts";
import { DAY_MS } from "./story.ts";
import { type Manner, type Timings, timed } from "./timings.ts";

const RETAIN_MS = 30 * DAY_MS;
const POLL_MS = 50;
const [ONCE, BULK] = [{ isOnce: true }, { isOnce: true, isBulk: true }];

/** Has the jobs that were finished over a month ago leave devices, as they would have by now. */
export async function timeUpkeep({ server }: Firm, timings: Timings): Promise<void> {
  await server.stop();
  server.sql(
    "UPDATE jobs SET retire_ms = listed_ms + ?1 WHERE retire_ms IS NOT NULL AND listed_ms + ?1 < ?2",
    RETAIN_MS,
    Date.now(),
  );
  const retire = async (): Promise<void> => {
    await server.start();
    const lastMs = Date.now() + PATIENCE_MS;
    while (server.sql("SELECT 1 FROM jobs WHERE retire_ms <= ? LIMIT 1", Date.now()).length > 0) {
      if (Date.now() > lastMs) throw new Error("Old jobs are still on devices");
      await delay(POLL_MS);
    }
  };
  await timings.time("`serve`, retiring half the jobs", retire, BULK);
}

export async function timeCommands(firm: Firm, timings: Timings): Promise<void> {
  const { server } = firm;
  await using stack = new AsyncDisposableStack();
  const scratch = stack.adopt(await temporaryFolder("wide"), removeFolder);
  /** Named by its words before the first option. `{n}` is the number of the trial. */
  const command = (line: string, manner?: Manner, input?: string): Promise<void> => {
    const words = (n: number): string[] => line.replaceAll("{n}", String(n)).split(" ");
    const name = `\`${line.replace(/ --.*/, "")}\``;
    return timings.time(name, (n) => run(server.folder, words(n), input), manner);
  };
  const withFile = (name: string, make: (n: number) => string | Promise<string>): Promise<void> =>
    timings.sample(`\`${name}\``, async (n) => {
      const file = path.join(scratch, name);
      await writeFile(file, await make(n));
      return timed(name, () => run(server.folder, [name, file]));
    });

  const who = "--email crew1@example.com";
  await command("user add --email new{n}@example.com --name New --role engineer", {}, PASSWORD);
  await command("user list");
  await command(`user reset-password ${who}`, {}, PASSWORD);
  await command(`user set-role ${who} --role dispatcher`, ONCE);
  for (const change of ["disable", "enable"]) await command(`user ${change} ${who}`, ONCE);
  await command("device list");
  const [device] = server.sql<{ id: string }>(
    "SELECT id FROM devices WHERE user_id = ?",
    firm.colleague,
  );
  await timings.time(
    "`device revoke`",
    () => run(server.folder, ["device", "revoke", device?.id ?? ""]),
    ONCE,
  );
  await command(`user revoke ${who}`, ONCE);
  await command(`token create --name t{n} --email ${DISPATCHER}`);
  await command("token list");
  await command("token revoke --name t0", ONCE);
  await withFile("import", (n) => jobsFile(`command ${n}`));
  await withFile("import-unsent", () => unsentFile(firm));
  for (const sheet of ["jobs", "time", "parts"]) await command(`export ${sheet}`, BULK);

  const [backup, restored, moved] = ["backup", "restored", "moved"].map((it) =>
    path.join(scratch, it),
  ) as [string, string, string];
  await timings.time("`backup`", () => run(server.folder, ["backup", backup]), BULK);
  await timings.sample("`serve`, until it listens", async () => {
    await server.stop();
    return timed("the server", () => server.start());
  });
  await server.stop();
  await timings.time("`restore`", () => run(restored, ["restore", backup]), BULK);
  await timings.time("`move`", () => run(moved, ["move", server.folder]), BULK);
}
