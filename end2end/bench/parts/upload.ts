/** What importing on the office's screen costs, from choosing the file until the server has it all. */

import { writeFile } from "node:fs/promises";
import path from "node:path";
import { DISPATCHER } from "../../support/api.ts";
import { App } from "../../support/app.ts";
import { removeFolder, temporaryFolder } from "../../support/paths.ts";
import { Transfer } from "../../support/transfer.ts";
import { scaled } from "../options.ts";
import { record } from "../report.ts";
import { makeFile } from "./import.ts";
import { rigUp } from "./rig.ts";

const [FEW, MANY] = [scaled(1_000), scaled(10_000)];

declare global {
  interface Window {
    longestTaskMs: number;
  }
}

/** Resolves to the time taken. */
async function measureRows(desk: App, first: number, rows: number): Promise<number> {
  const transfer = new Transfer(desk);
  await transfer.open("import");
  await desk.untilUpToDate();
  // From disk, as Playwright would decode a buffer on the page's main thread.
  const folder = await temporaryFolder("upload");
  try {
    const file = path.join(folder, "jobs.csv");
    await writeFile(file, makeFile(first, rows));
    await desk.tab.evaluate(() => {
      window.longestTaskMs = 0;
      new PerformanceObserver((tasks) => {
        const lengths = tasks.getEntries().map((task) => task.duration);
        window.longestTaskMs = Math.max(window.longestTaskMs, ...lengths);
      }).observe({ type: "longtask" });
    });
    const startMs = performance.now();
    await desk.field("Choose a file").setInputFiles(file);
    await transfer.importButton.click();
    await transfer.status.getByText(`Added ${rows} jobs`).waitFor();
    await desk.banner.getByText("Up to date").waitFor();
    const ms = performance.now() - startMs;
    const what = `Import ${rows.toLocaleString("en")} rows in the browser`;
    record(`${what}, ms`, ms);
    const longestMs = await desk.tab.evaluate(() => window.longestTaskMs);
    record(`${what}, longest task, ms (0 if under 50)`, longestMs, { target: 100 });
    return ms;
  } finally {
    await removeFolder(folder);
  }
}

export async function measureUpload(): Promise<void> {
  await using rig = await rigUp("desktop", async ({ device }) => ({
    desk: await App.install(device, DISPATCHER),
  }));
  const fewMs = await measureRows(rig.desk, 0, FEW);
  const manyMs = await measureRows(rig.desk, FEW, MANY);
  record("Import ten times the rows in the browser, times as long", manyMs / fewMs);
}
