/** The board of a large firm, on a server of its own. Every sample is in milliseconds. */

import { randomUUID } from "node:crypto";
import { Caller, DISPATCHER } from "../support/api.ts";
import { App, WAITING } from "../support/app.ts";
import { Board } from "../support/board.ts";
import { Device } from "../support/device.ts";
import { Server } from "../support/server.ts";
import { byScript } from "./presses.ts";
import { median, percentile, record } from "./report.ts";
import { addStopwatch, lap } from "./stopwatch.ts";
import { makeJob } from "./workload.ts";

const ENGINEERS = 500;
const VISITS = 5_000;
const REPEATS = 5;
const FRAMES = 300;
const FRAME_PX = 60;
const FIRST_LINE = ".board-lines > li";

async function fill(server: Server, seed: number): Promise<void> {
  const engineers = Array.from({ length: ENGINEERS }, (_, n) => {
    const id = randomUUID();
    const columns = "id, email, name, role, password_hash";
    const insert = `INSERT INTO users (${columns}) VALUES (?, ?, ?, 'engineer', '')`;
    server.sql(insert, id, `crew${n}@example.com`, `Crew ${n}`);
    return id;
  });
  const jobs = Array.from({ length: VISITS }, (_, n) =>
    makeJob(seed, n, engineers[n % ENGINEERS] ?? "", new Date()),
  );
  await (await Caller.signIn(server, DISPATCHER)).create(jobs);
}

/** The time between one frame and the next, while the page scrolls steadily. */
function scroll({ tab }: App): Promise<number[]> {
  return tab.evaluate(
    async ([frames, px]) => {
      const samples = [];
      let lastMs = await new Promise(requestAnimationFrame);
      while (samples.length < frames) {
        scrollBy(0, px);
        const nowMs = await new Promise(requestAnimationFrame);
        samples.push(nowMs - lastMs);
        lastMs = nowMs;
      }
      scrollTo(0, 0);
      return samples;
    },
    [FRAMES, FRAME_PX] as const,
  );
}

async function measure(desk: App, device: Device): Promise<void> {
  const link = desk.tab.getByRole("link", { name: "Board", exact: true });
  // The first time loads the office's module, in a new page.
  await Board.open(desk);
  const opens = [];
  for (let n = 0; n < REPEATS; n++) {
    await desk.go("Sync");
    opens.push(await lap(desk.tab, "click", [FIRST_LINE, "Crew 0"], () => byScript(link)));
  }
  record("opening a board of 500 engineers and 5,000 visits, ms", median(opens));
  const frames = await scroll(desk);
  record("a frame while it scrolls, median ms", median(frames));
  record("a frame while it scrolls, p95 ms", percentile(frames, 0.95));

  device.link.cut();
  await desk.button("Move day: Crew 0").click();
  await desk.field("Engineer").selectOption("Crew 1");
  const moved: [string, string] = [`${FIRST_LINE}:nth-child(2)`, WAITING];
  const move = (): Promise<void> => byScript(desk.button("Move"));
  record("moving a day of ten visits on it, ms", await lap(desk.tab, "click", moved, move));
}

export async function measureBoard(seed: number): Promise<void> {
  const server = await Server.create();
  const device = await Device.create(server, { screen: "desktop" });
  try {
    await fill(server, seed);
    await addStopwatch(device.context);
    await measure(await App.install(device, DISPATCHER), device);
  } finally {
    await device.dispose();
    await server.dispose();
  }
}
