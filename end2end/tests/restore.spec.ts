/** The server goes back in time, or becomes another firm's, under a live device. */

import { cp, rm } from "node:fs/promises";
import path from "node:path";
import { DISPATCHER, ENGINEER } from "../support/api.ts";
import { App, SYNCED } from "../support/app.ts";
import { test as base, expect } from "../support/day.ts";
import { carriesIntents } from "../support/exchange.ts";
import { promoteDispatcher } from "../support/office.ts";
import { removeFolder, temporaryFolder } from "../support/paths.ts";
import { IMAGE_PATH, photos, storedPhotos } from "../support/photos.ts";

const test = base.extend<{ backup: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it.
  backup: async ({}, use) => {
    const folder = await temporaryFolder("backup");
    await use(folder);
    await removeFolder(folder);
  },
});

const WAYS = {
  "jobsheet restore": {
    save: (server, backup) => server.command("backup", backup),
    putBack: async (server, backup) => {
      await rm(path.join(server.folder, "photos"), { recursive: true });
      await server.command("restore", backup);
    },
  },
  "a plain copy": {
    save: async (server, backup) => {
      await server.stop();
      await cp(server.folder, backup, { recursive: true });
      await server.start();
    },
    putBack: async (server, backup) => {
      await removeFolder(server.folder);
      await cp(backup, server.folder, { recursive: true });
    },
  },
};

for (const [way, { save, putBack }] of Object.entries(WAYS)) {
  test(`after ${way}, a phone resends its work and its photo, and each is there once`, async ({
    app,
    server,
    backup,
    job,
    records,
  }) => {
    await app.addPart("Valve", "1");
    await app.untilUpToDate();
    await save(server, backup);
    await app.addPart("Valve", "2");
    await app.visit.addPhotos(await photos(1, 1));
    await expect(app.visit.photos).toContainText([SYNCED]);
    const taken = storedPhotos(records, job.id);

    await server.stop();
    await putBack(server, backup);
    await server.start();
    expect(records.images(job.id).size).toBe(0);
    await app.addPart("Valve", "4");
    await expect(app.banner).toHaveText("Sign in to continue · 1 change waiting");
    await app.banner.getByRole("link").click();
    await app.signIn(ENGINEER);
    await app.untilUpToDate();

    await app.openJob(job.details.title);
    await expect(app.total("Valve")).toHaveText("7");
    expect(storedPhotos(records, job.id)).toEqual(taken);
    const kinds = records.audit(ENGINEER).map((row) => row.rejection ?? row.kind);
    expect(kinds).toEqual(["add_part", "add_part", "add_photo", "add_part", "photo_stored"]);
  });
}

test("an admin is told of a restore until they have checked who has access", async ({
  server,
  backup,
  newDevice,
}) => {
  await promoteDispatcher(server);
  await server.command("token", "create", "--name", "Payroll", "--email", DISPATCHER);
  await server.command("backup", backup);
  await server.stop();
  await server.command("restore", backup);
  await server.start();

  const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
  await desk.go("Board");
  const notice = desk.tab.getByRole("region", { name: "Restore" });
  await expect(notice).toContainText("These API tokens work: “Payroll”.");
  await desk.button("I have checked").click();
  await expect(notice).toBeHidden();
});

test("a phone that comes online to another firm's server sends it no work, and says so", async ({
  app,
  phone,
  server,
}) => {
  await phone.context.setOffline(true);
  await app.addNote("For our office only");
  await app.visit.addPhotos(await photos(1, 1));
  await server.stop();
  // The demo's users have the same ids in every firm.
  await rm(path.join(server.folder, "jobsheet.db"));
  await server.start();

  const isWork = (request) => carriesIntents(request) || IMAGE_PATH.test(request.path);
  const work = phone.link.intercept(isWork, (_, forward) => forward());
  await phone.context.setOffline(false);
  await expect(app.banner).toHaveText("Not your firm’s server · 3 changes waiting");
  await app.banner.getByRole("link").click();
  await expect(app.tab.getByRole("main")).toContainText("another firm’s database");
  await expect(app.button("Download unsent work")).toBeVisible();
  expect(work.count).toBe(0);
});
