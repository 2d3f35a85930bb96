/** What a camera's photos cost, in time and in memory. */

import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { Device } from "../support/device.ts";
import { removeFolder, temporaryFolder } from "../support/paths.ts";
import { photo } from "../support/photos.ts";
import { Server } from "../support/server.ts";
import { record } from "./report.ts";
import { addStopwatch } from "./stopwatch.ts";

/** 12 megapixels, held upright, with enough grain to be a real file's size. */
const CAMERA = { width: 4032, height: 3024, orientation: 6, grain: 12 };
const PHOTOS = 60;
/** By then every cache and buffer has been made. */
const WARM_PHOTOS = 10;

/** Less than one such photo decoded. */
export const MOST_GROWTH_MB = 48;

export interface Intake {
  fileBytes: number;
  /** From picking each file until its thumbnail has loaded. */
  samplesMs: number[];
  /** Of all the browser's processes, from the tenth photo to the last. */
  growthMb: number;
}

export async function measureOfflinePhotos(): Promise<void> {
  const server = await Server.create();
  const device = await Device.create(server);
  try {
    await addStopwatch(device.context);
    const app = await App.install(device, ENGINEER);
    await app.openJob("Annual boiler service");
    device.link.cut();
    const { growthMb } = await addPhotos(app, device);
    record("memory from photo 10 to 60 with no signal, MB", growthMb, { target: MOST_GROWTH_MB });
  } finally {
    await device.dispose();
    await server.dispose();
  }
}

/** `app` is on a job's page. */
export async function addPhotos(app: App, device: Device): Promise<Intake> {
  const folder = await temporaryFolder("camera");
  const intake = { fileBytes: 0, samplesMs: [] as number[], growthMb: 0 };
  for (let n = 0; n < PHOTOS; n++) {
    const { name, buffer } = await photo(n, CAMERA);
    const file = path.join(folder, name);
    await writeFile(file, buffer);
    intake.fileBytes = buffer.length;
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
