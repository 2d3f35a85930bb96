/** The board of a large firm, on a server of its own. Every sample is in milliseconds. */

import { DISPATCHER } from "../../support/api.ts";
import { App, WAITING } from "../../support/app.ts";
import { Board } from "../../support/board.ts";
import type { Device } from "../../support/device.ts";
import { scaled } from "../options.ts";
import { addEngineer } from "../ours/firm.ts";
import { byScript } from "../presses.ts";
import { median, percentile, record } from "../report.ts";
import { lap } from "../stopwatch.ts";
import { makeJob } from "../workload.ts";
import { rigUp } from "./rig.ts";

const ENGINEERS = scaled(500);
const VISITS = scaled(5_000);
const REPEATS = 5;
const FRAMES = 300;
const FRAME_PX = 60;
const FIRST_LINE = ".board-lines > li";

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
  record("Opening a board of 500 engineers and 5,000 visits, ms", median(opens));
  const frames = await scroll(desk);
  record("A frame while the board scrolls, median ms", median(frames));
  record("A frame while the board scrolls, p95 ms", percentile(frames, 0.95));

  device.link.cut();
  await desk.button("Move day: Crew 0").click();
  await desk.field("Engineer").selectOption("Crew 1");
  const moved: [string, string] = [`${FIRST_LINE}:nth-child(2)`, WAITING];
  const move = (): Promise<void> => byScript(desk.button("Move"));
  record("Moving a day of ten visits on the board, ms", await lap(desk.tab, "click", moved, move));
}

export async function measureBoard(): Promise<void> {
  await using rig = await rigUp("desktop", async ({ server, office, device }) => {
    const engineers = Array.from({ length: ENGINEERS }, (_, n) =>
      addEngineer(server, `crew${n}@example.com`, `Crew ${n}`),
    );
    await office.create(
      Array.from({ length: VISITS }, (_, n) =>
        makeJob(n, engineers[n % ENGINEERS] ?? "", new Date()),
      ),
    );
    return { desk: await App.install(device, DISPATCHER) };
  });
  await measure(rig.desk, rig.device);
}
