/** What a visit costs: its parts, a camera's photos and its report. */

import { execFileSync } from "node:child_process";
import path from "node:path";
import sharp from "sharp";
import { ENGINEER } from "../../support/api.ts";
import type { App } from "../../support/app.ts";
import type { Device } from "../../support/device.ts";
import { noSignal } from "../../support/faults.ts";
import { removeFolder, temporaryFolder } from "../../support/paths.ts";
import { IMAGE_PATH, photo } from "../../support/photos.ts";
import { scaled } from "../options.ts";
import { keystrokes } from "../ours/screens.ts";
import { byScript } from "../presses.ts";
import { median, percentile, record } from "../report.ts";
import { lap } from "../stopwatch.ts";
import { makeJobs } from "../workload.ts";
import { phone } from "./rig.ts";

/** 12 megapixels, held upright, with enough grain to be a real file's size. */
const CAMERA = { width: 4032, height: 3024, orientation: 6, grain: 12 };
const PHOTOS = scaled(60);
const PARTS = scaled(20_000);
/** By then every cache and buffer has been made. */
const WARM_PHOTOS = scaled(10);

/** Less than one such photo decoded. */
const MOST_GROWTH_MB = 48;

interface Intake {
  fileBytes: number;
  /** From picking each file until its thumbnail has loaded. */
  samplesMs: number[];
  /** Of all the browser's processes, from the tenth photo to the last. */
  growthMb: number;
}

export async function measurePhotos(): Promise<void> {
  await using rig = await phone();
  const { app, device, office, records } = rig;
  const parts = makeJobs(0, PARTS, "").map(({ details }, n) => ({
    name: details.title,
    code: `P-${n}`,
  }));
  await office.createRecords("part", parts);
  const job = records.openJobs(ENGINEER).find(({ checklists }) => checklists[0]?.form.name);
  if (!job) throw new Error("The demo has no job with a template");
  await app.tab.goto(`/jobs/${job.id}`);
  await app.untilUpToDate();
  const typed = await keystrokes(app, "Part", ["renew hoist", "p-1999"]);
  record("A keystroke in a catalogue of 20,000 parts, p95 ms", percentile(typed, 0.95));

  const outage = device.link.intercept(IMAGE_PATH, noSignal);
  const { fileBytes, samplesMs, growthMb } = await addPhotos(app, device);
  record("A 12-megapixel photo's file, MB", fileBytes / 1e6);
  record("A photo is stored and shown, median ms", median(samplesMs));
  record("A photo is stored and shown, worst of 60, ms", Math.max(...samplesMs), { target: 1_000 });
  record("Growth in memory from photo 10 to 60 as uploads fail, MB", growthMb, {
    target: MOST_GROWTH_MB,
  });

  const report = app.tab.getByRole("link", { name: "Report and signatures" });
  const ready: [string, string] = [".page-head:has(+ .report figure:last-child img)", "Print"];
  const readyMs = await lap(app.tab, "click", ready, () => byScript(report));
  record("A report with 60 photos is ready to print, ms", readyMs);
  await app.go("Sync");
  outage.remove();
  const sync = (): Promise<void> => byScript(app.button("Sync now"));
  record("Uploading 60 photos, ms", await lap(app.tab, "click", [".banner", "Up to date"], sync));
}

/** `app` is on a job's page. */
async function addPhotos(app: App, device: Device): Promise<Intake> {
  const folder = await temporaryFolder("camera");
  const intake = { fileBytes: 0, samplesMs: [] as number[], growthMb: 0 };
  const { buffer } = await photo(0, CAMERA);
  for (let n = 0; n < PHOTOS; n++) {
    const file = path.join(folder, `IMG_${n}.jpg`);
    // Grain is slow to make, so the files differ only in brightness.
    const exposed = sharp(buffer).keepMetadata().linear(1, n).jpeg({ quality: 90 });
    intake.fileBytes = (await exposed.toFile(file)).size;
    intake.samplesMs.push(await addPhoto(app, file));
    if (n + 1 === WARM_PHOTOS) intake.growthMb -= await residentMb(app, device);
  }
  intake.growthMb += await residentMb(app, device);
  await removeFolder(folder);
  return intake;
}

async function addPhoto(app: App, file: string): Promise<number> {
  await app.tab.evaluate(() => {
    const next = (event: string): Promise<number> =>
      new Promise((resolve) => {
        document.addEventListener(event, () => resolve(performance.now()), {
          capture: true,
          once: true,
        });
      });
    window.laps.push(next("change").then(async (pickedMs) => (await next("load")) - pickedMs));
  });
  await app.field("Add photo").setInputFiles(file);
  return app.tab.evaluate(() => window.laps.pop() ?? NaN);
}

async function residentMb(app: App, device: Device): Promise<number> {
  await app.tab.requestGC();
  const ids = (await device.processes()).map(({ id }) => id).join(",");
  const sizesKb = execFileSync("ps", ["-o", "rss=", "-p", ids], { encoding: "utf8" });
  return sizesKb.split("\n").reduce((sum, kb) => sum + Number(kb), 0) / 1_024;
}
