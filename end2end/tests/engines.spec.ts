/** Run in Firefox and in WebKitGTK. Every other file runs in Chromium. */

import { writeFile } from "node:fs/promises";
import sharp from "sharp";
import { DISPATCHER, ENGINEER, plainJob, SECOND_ENGINEER } from "../support/api.ts";
import { SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/engines/fixtures.ts";
import * as the from "../support/engines/places.ts";
import { carriesIntents } from "../support/exchange.ts";
import { alterReply, dropReply } from "../support/faults.ts";
import { isRedAt, photo, storedPhotos } from "../support/photos.ts";
import { WASM } from "../support/pwa.ts";

const [KEPT, MOVED] = ["Plant room", "Roof fan"];
const NOTE = "Seal <b>worn</b> at 2 °C";

async function saved(name, content) {
  const file = test.info().outputPath(name);
  await writeFile(file, content);
  return file;
}

test("work done offline outlives the browser and arrives once, or comes back by name", async ({
  device,
  office,
  records,
}) => {
  const engineer = records.userId(ENGINEER);
  const [kept, moved] = await office.create([KEPT, MOVED].map((it) => plainJob(it, engineer)));
  const sideways = await photo(1, { width: 3000, height: 2000, orientation: 6 });

  // With no HTTP cache to hide a preload that goes unused, the page and the worker fetch it once each.
  const uncached = (reply) => ({
    ...reply,
    headers: { ...reply.headers, "cache-control": "no-store" },
  });
  const downloads = device.link.intercept(WASM, alterReply(uncached));
  let tab = await device.launch("phone");
  await tab.signIn(ENGINEER);
  expect(downloads.count).toBe(2);
  await device.untilInstalled();
  device.link.cut();
  await tab.openJob(KEPT);
  await tab.type("Note", NOTE);
  await tab.click(the.button("Add note"));
  await tab.shows(the.items("Timeline"), NOTE);
  await tab.pick("Add photo", await saved(sideways.name, sideways.buffer));
  await tab.shows(the.items("Photos"), WAITING);
  await tab.click(the.link("Report and signatures"));
  await tab.click(the.button("Customer signs"));
  await tab.type("Name", "Demo Customer");
  await tab.scrawl(the.SIGNATURE_PAD);
  await tab.click(the.button("Save signature"));
  await tab.shows(the.button("Customer signs"), "Customer signs");
  for (const title of [KEPT, MOVED]) {
    await tab.openJob(title);
    await tab.click(the.button("Complete job"));
    await tab.shows(the.JOB_HEADER, "Completed");
  }
  await device.kill();

  await office.reassign(records.job(moved), records.userId(SECOND_ENGINEER));
  tab = await device.launch("phone");
  for (const title of [KEPT, MOVED]) await tab.shows(the.row(title), WAITING);
  await tab.shows(the.BANNER, "Offline · 6 changes waiting");
  await tab.openJob(KEPT);
  await tab.shows(the.items("Timeline"), NOTE);
  await tab.until(() => document.querySelector<HTMLImageElement>("li img")?.naturalHeight === 384);
  expect(records.audit(ENGINEER)).toEqual([]);

  const repeatedThenLost = device.link.interceptOnce(carriesIntents, (request, forward) =>
    forward().then(() => dropReply(request, forward)),
  );
  device.link.restore();
  await tab.comeOnline();
  await tab.shows(the.ALERT, MOVED);
  await tab.shows(the.ALERT, "Could not complete the job: it was reassigned to Second Engineer");
  await tab.shows(the.JOB_HEADER, SYNCED);

  expect(repeatedThenLost.count).toBe(1);
  const audit = records.audit(ENGINEER);
  expect(audit.map((row) => [row.unit_id, row.kind, row.rejection === null])).toEqual([
    [kept, "add_note", true],
    [kept, "add_photo", true],
    [kept, "sign", true],
    [kept, "complete", true],
    [moved, "complete", false],
    [kept, "photo_stored", true],
  ]);
  expect(records.notes(kept)).toEqual([NOTE]);
  expect(records.events(kept, "signature")).toMatchObject([
    { name: "Demo Customer", strokes: [{ length: 6 }] },
  ]);
  const statuses = [kept, moved].map((id) => records.job(id).visits[0].status);
  expect(statuses).toEqual(["completed", "scheduled"]);
  const [image, ...others] = storedPhotos(records, kept);
  expect(others).toEqual([]);
  expect(await sharp(image).metadata()).toMatchObject({ width: 1365, height: 2048 });
  expect((await sharp(image).metadata()).exif).toBeUndefined();
  expect([await isRedAt(image, 0.9, 0.1), await isRedAt(image, 0.1, 0.9)]).toEqual([true, false]);
  expect(device.errors).toEqual([]);
});

test("the office imports a file, adds a finely detailed photo and signs out", async ({
  device,
  job,
  office,
  records,
  server,
}) => {
  // Enough for the first sync to come as a stream of pages.
  const [engineer, nextWeekMs] = [records.userId(SECOND_ENGINEER), Date.now() + 7 * 86_400_000];
  await office.create(Array.from({ length: 300 }, () => plainJob("Bulk", engineer, nextWeekMs)));
  // Too fine to show in a thumbnail, which is an even grey unless pixels were skipped.
  const stripe = Buffer.from([..."#####..#........"].map((it) => (it === "#" ? 0 : 255)));
  const lines = Buffer.alloc(8_192 * 256, stripe);
  const fine = sharp(lines, { raw: { width: 8_192, height: 256, channels: 1 } }).png();

  const tab = await device.launch("desktop");
  await tab.signIn(DISPATCHER);
  await tab.openJob(job.details.title);
  await tab.pick("Add photo", await saved("lines.png", await fine.toBuffer()));
  await tab.shows(the.items("Photos"), SYNCED);
  const { thumbnail } = records.events(job.id, "photo")[0].photo.images;
  const { channels } = await sharp(records.images(job.id).get(thumbnail)).stats();
  expect(channels[0].mean).toBeCloseTo((255 * 10) / 16, -1);
  expect(channels[0].stdev).toBeLessThan(10);

  await tab.driver.get(`${device.link.origin}/board`);
  await tab.shows(the.items("Demo Engineer"), job.details.title);
  await tab.click(the.link("Import"));
  await tab.pick("Choose a file", await saved("jobs.csv", "Title\nLeaking tap\nCold radiator\n"));
  await tab.click(the.button("Import 2 jobs"));
  const imported = "SELECT id FROM jobs WHERE document LIKE ? OR document LIKE ?";
  await expect.poll(() => server.sql(imported, "%Leaking tap%", "%Cold radiator%")).toHaveLength(2);
  await tab.shows(the.BANNER, "Up to date");

  await tab.go("Account");
  await tab.click(the.button("Sign out"));
  await tab.shows(the.button("Sign in"), "Sign in");

  // The log is read as text, so show that an error would have been found in it.
  await tab.driver.executeScript("setTimeout(() => { throw new Error('Planted'); })");
  await expect.poll(() => device.errors).toEqual([expect.stringContaining("Planted")]);
});
