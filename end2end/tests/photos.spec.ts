import { readFile, writeFile } from "node:fs/promises";
import sharp from "sharp";
import { Caller, ENGINEER, SECOND_ENGINEER } from "../support/api.ts";
import { App, NEEDS_ATTENTION, SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { answer, noSignal } from "../support/faults.ts";
import { IMAGE_PATH, isRedAt, photo, photos, storedPhotos } from "../support/photos.ts";

const GRAINY = { width: 1600, height: 1200, grain: 30 };

test("a photo is upright, scaled down and stripped, and bad files are refused by name", async ({
  app,
  job,
  office,
  records,
  server,
}, info) => {
  const sideways = await photo(1, { width: 3000, height: 2000, orientation: 6 });
  expect((await sharp(sideways.buffer).metadata()).exif).toBeDefined();
  const vast = { width: 12_000, height: 11_000, channels: 3, background: "white" } as const;
  // Playwright passes a file this large only by its path.
  const paths = await Promise.all(
    Object.entries({
      "notes.jpg": Buffer.from("Not a picture"),
      "huge.jpg": Buffer.concat([sideways.buffer, Buffer.alloc(50 << 20)]),
      "upright.jpg": sideways.buffer,
      "vast.png": await sharp({ create: vast }).png({ compressionLevel: 1 }).toBuffer(),
      "empty.jpg": Buffer.alloc(0),
    }).map(async ([name, bytes]) => {
      await writeFile(info.outputPath(name), bytes);
      return info.outputPath(name);
    }),
  );
  await app.field("Add photo").setInputFiles(paths);
  await expect(app.alerts).toContainText("“empty.jpg” was not added");
  await expect(app.alerts).toContainText("“notes.jpg” was not added: it is not an image");
  await expect(app.alerts).toContainText("“huge.jpg” was not added: it is over 50 MB.");
  await expect(app.alerts).toContainText("“vast.png” was not added: it has over 120 megapixels.");
  await expect(app.visit.photos).toContainText([SYNCED]);

  const [stored] = storedPhotos(records, job.id);
  expect(await sharp(stored).metadata()).toMatchObject({ width: 1365, height: 2048 });
  expect((await sharp(stored).metadata()).exif).toBeUndefined();
  expect([await isRedAt(stored, 0.9, 0.1), await isRedAt(stored, 0.1, 0.9)]).toEqual([true, false]);

  await app.visit.photos.getByRole("button").click();
  await app.field("Caption").fill("<b>Flue</b> seal");
  const full = app.tab.getByRole("dialog").getByRole("img", { name: "Photo 1" });
  await expect(full).toHaveJSProperty("naturalHeight", 2048);
  await app.tab.keyboard.press("Escape");
  await expect(app.visit.photos).toContainText("<b>Flue</b> seal");

  const path = `/api/jobs/${job.id}/images/${records.events(job.id, "photo")[0].photo.images.full}`;
  expect((await office.get(path)).headers.get("content-type")).toBe("image/jpeg");
  expect((await (await Caller.signIn(server, SECOND_ENGINEER)).get(path)).status).toBe(404);
});

test("signing, adding photos and completing all at once loses nothing and blanks nothing", async ({
  app,
  job,
  records,
}) => {
  await app.visit.openReport();
  await app.button("Customer signs").click();
  await app.field("Name").fill("Demo Customer");
  await app.visit.draw();
  await app.visit.closeReport();
  await app.visit.pick(await photos(1, 4, GRAINY));
  // In one go, while the photos are still being read.
  await app.tab.getByRole("link", { name: "Report and signatures" }).dispatchEvent("click");
  await app.button("Save signature").evaluate((save: HTMLElement) => {
    save.click();
    const buttons = [...document.querySelectorAll("button")];
    buttons.find((button) => button.textContent.includes("Complete job")).click();
    document.querySelector<HTMLElement>("nav a").click();
  });
  await expect.poll(() => records.events(job.id, "photo")).toHaveLength(4);
  await expect(app.row(job.details.title)).toContainText(SYNCED);

  for (const image of storedPhotos(records, job.id)) {
    expect([await isRedAt(image, 0.25, 0.5), await isRedAt(image, 0.75, 0.5)]).toEqual([
      true,
      false,
    ]);
  }
  expect(records.events(job.id, "signature")[0].strokes[0]).toHaveLength(14);
  expect(records.job(job.id).visits[0].status).toBe("completed");
  // The customer drew before the photos were taken.
  await app.tab.goto(`/jobs/${job.id}/report`);
  await expect(app.visit.section("Signatures")).toContainText("4 lines added or changed.");
});

test("a link cut between photos leaves the job unsynced, and the uploads resume", async ({
  app,
  phone,
  job,
  records,
}) => {
  let uploads = 0;
  const cut = phone.link.intercept(IMAGE_PATH, (request, forward) =>
    ++uploads <= 2 ? forward() : noSignal(request, forward),
  );
  await app.visit.addPhotos(await photos(1, 4));
  await app.addNote("Not held up");
  await expect(app.timeline.first()).toContainText(SYNCED);
  await expect(app.visit.photos).toContainText([SYNCED, WAITING, WAITING, WAITING]);
  await expect(app.visit.section("Photos")).toContainText("1 of 4 photos with the office");
  await expect(app.jobHeader).toContainText(WAITING);

  // One deleted before it has gone never leaves the phone.
  await app.visit.photos.last().getByRole("button").click();
  await app.button("Delete photo").click();
  await app.button("Yes, delete it").click();
  await expect(app.visit.photos).toHaveCount(3);

  await app.go("Sync");
  const download = app.tab.waitForEvent("download");
  await app.button("Download unsent work").click();
  // How a JPEG file begins in base64.
  expect((await readFile(await (await download).path(), "utf8")).match(/"\/9j\//g)).toHaveLength(4);

  cut.remove();
  await app.button("Sync now").click();
  await app.untilUpToDate();
  expect(storedPhotos(records, job.id)).toHaveLength(3);
  expect(records.images(job.id).size).toBe(6);
});

test("a page that dies while the camera is open keeps its drafts and earlier photos", async ({
  phone,
  jobs,
  records,
}) => {
  const job = jobs.find(({ details }) => details.title === "Combi boiler yearly service");
  let app = await App.installDurably(phone, ENGINEER);
  phone.link.cut();
  await app.openJob(job.details.title);
  await app.visit.addPhotos(await photos(1, 2));
  await app.field("Note").fill("Half a sent");
  await app.visit.item("Carbon monoxide").getByRole("textbox").fill("42");
  const camera = app.tab.waitForEvent("filechooser");
  await app.field("Add photo").click();
  await camera;
  await expect(app.visit.item("Carbon monoxide")).toContainText(WAITING);

  app = new App(await phone.revive(`/jobs/${job.id}`));
  await expect(app.field("Note")).toHaveValue("Half a sent");
  await expect(app.visit.item("Carbon monoxide").getByRole("textbox")).toHaveValue("42");
  await expect(app.visit.photos.getByRole("img")).toHaveCount(2);
  phone.link.restore();
  await app.comeOnline();
  await app.untilUpToDate();
  expect(storedPhotos(records, job.id)).toHaveLength(2);
});

test("behind a proxy that refuses large bodies, the photo that cannot fit is named", async ({
  app,
  phone,
  job,
  records,
}) => {
  const limit = phone.link.intercept(({ body }) => body.length > 100_000, answer({ status: 413 }));
  await app.visit.addPhotos([await photo(1), await photo(2, GRAINY), await photo(3)]);
  await app.addNote("Still syncs");
  await expect(app.visit.photos).toContainText([SYNCED, NEEDS_ATTENTION, SYNCED]);
  await expect.poll(() => records.notes(job.id)).toEqual(["Still syncs"]);
  await app.go("Sync");
  await expect(app.queue).toContainText([`Upload photo 2${job.details.title}This is too large`]);

  limit.remove();
  await app.button("Sync now").click();
  await app.untilUpToDate();
  expect(storedPhotos(records, job.id)).toHaveLength(3);
});

test("a full disk evicts synced photos, keeps unsent ones, and then says that it is full", async ({
  app: first,
  phone,
  job,
  records,
}) => {
  await first.visit.addPhotos(await photos(1, 4, GRAINY));
  await first.untilUpToDate();
  const synced = (await first.storage.read("images")).map(([key]) => key);
  const photoBytes = storedPhotos(records, job.id)[0].length;

  // Chromium remembers for a while that there was room, so the limit is set before any write.
  await phone.restart();
  const app = await App.open(phone, "/icon.svg");
  const { usage } = await app.tab.evaluate(() => navigator.storage.estimate());
  await phone.setQuota(app.tab, usage + photoBytes / 2);
  phone.link.cut();
  await app.tab.goto(`/jobs/${job.id}`);
  await app.visit.pick(await photos(5, 8, GRAINY));
  await expect(app.alerts).toContainText("“IMG_12.jpg”: Not saved. This device’s storage is full.");
  const refused = (await app.alerts.textContent()).match(/Not saved/g).length;
  expect(refused).toBeLessThan(8);
  await expect(app.visit.photos).toHaveCount(12 - refused);
  const kept = (await app.storage.read("images")).map(([key]) => key);
  expect(kept).toHaveLength(2 * (8 - refused));
  for (const key of synced) expect(kept).not.toContainEqual(key);

  await phone.setQuota(app.tab, undefined);
  await app.button("Try again").click();
  await expect(app.visit.photos).toHaveCount(12);
  phone.link.restore();
  await app.comeOnline();
  await app.untilUpToDate();
  expect(storedPhotos(records, job.id)).toHaveLength(12);
  await expect(app.visit.photos.getByRole("img")).toHaveCount(12);
});
