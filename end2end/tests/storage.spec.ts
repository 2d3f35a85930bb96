/** The device's storage is cleared, full or damaged. */

import { readFile } from "node:fs/promises";
import { ENGINEER } from "../support/api.ts";
import { App, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";

const CLEARED = "This device’s data was cleared";

async function clear(phone, app, storageTypes) {
  const session = await phone.context.newCDPSession(app.tab);
  await session.send("Storage.clearDataForOrigin", { origin: phone.link.origin, storageTypes });
}

test.describe("with the sign-in kept", () => {
  for (const [lost, types] of [
    ["IndexedDB", "indexeddb"],
    ["all that scripts can store", "indexeddb,local_storage,cache_storage,service_workers"],
  ]) {
    test(`losing ${lost} is explained, and the jobs come back`, async ({ app, phone, job }) => {
      await app.tab.goto("/icon.svg");
      await clear(phone, app, types);
      await app.tab.goto("/");
      await app.untilUpToDate();
      await expect(app.row(job.details.title)).toBeVisible();
      await expect(app.alerts).toContainText(CLEARED);
      await app.button("Close").click();
      await expect.poll(() => app.storage.records("notice")).toEqual({});
    });
  }

  test("the loss is explained without signal too", async ({ app, phone, job }) => {
    await app.tab.goto("/icon.svg");
    await clear(phone, app, "indexeddb");
    phone.link.cut();
    await app.tab.goto("/");
    await expect(app.alerts).toContainText(CLEARED);
    phone.link.restore();
    await app.comeOnline();
    await expect(app.row(job.details.title)).toBeVisible();
  });

  test("losing only the user's database is explained", async ({ app, job }) => {
    const { name } = await app.storage.user();
    await app.tab.goto("/icon.svg");
    await app.tab.evaluate(
      (it) => new Promise((resolve) => (indexedDB.deleteDatabase(it).onsuccess = resolve)),
      name,
    );
    await app.tab.goto("/");
    await expect(app.alerts).toContainText(CLEARED);
    await expect(app.row(job.details.title)).toBeVisible();
    await app.storage.untilLogIsClear();
  });

  test("a loss under an open tab offers the work that it still holds", async ({ app, phone }) => {
    phone.link.cut();
    await app.addNote("Only in memory now");
    await clear(phone, app, "indexeddb");
    await expect(app.title).toHaveText(CLEARED);
    // Another tab begins the database again, which must not take the offer away.
    await expect((await App.open(phone)).alerts).toContainText(CLEARED);
    const download = app.tab.waitForEvent("download");
    await app.button("Download unsent work").click();
    expect(await readFile(await (await download).path(), "utf8")).toContain("Only in memory now");
    phone.link.restore();
    await app.button("Reload").click();
    await app.untilUpToDate();
  });

  test("a loss after an offline sign-out does not sign the user back in", async ({
    app,
    phone,
    server,
  }) => {
    phone.link.cut();
    await app.signOut();
    await expect(app.button("Sign in")).toBeVisible();
    await app.tab.goto("/icon.svg");
    await clear(phone, app, "indexeddb");
    phone.link.restore();
    await app.tab.goto("/");
    await expect.poll(() => server.sql("SELECT * FROM sessions")).toEqual([]);
    await expect(app.button("Sign in")).toBeVisible();
  });
});

test("with the quota full, saving and signing out blame storage and change nothing", async ({
  phone,
  job,
  records,
}) => {
  await App.install(phone, ENGINEER);
  // Chromium remembers for a while that there was room, so the limit is set before any write.
  await phone.restart();
  const app = await App.open(phone, "/icon.svg");
  await phone.setQuota(app.tab, 1);
  await app.tab.goto(`/jobs/${job.id}`);
  await app.field("Note").fill("No room for this");
  await app.button("Add note").click();
  await expect(app.alerts).toHaveText("Not saved. This device’s storage is full. Free some space.");
  await expect(app.field("Note")).toHaveValue("No room for this");
  await expect(app.tab.getByText(WAITING)).toHaveCount(0);
  await expect(app.banner).toContainText("storage is full");

  const before = await app.storage.records();
  await app.signOut();
  await expect(app.alerts).toContainText("Not signed out. This device’s storage is full.");
  expect(await app.storage.records()).toEqual(before);

  await phone.setQuota(app.tab, undefined);
  await app.openJob(job.details.title);
  await app.button("Add note").click();
  await expect.poll(() => records.notes(job.id)).toEqual(["No room for this"]);
});

test("an unreadable pack is rebuilt when there is signal, with the outbox untouched", async ({
  app,
  phone,
  job,
  records,
}) => {
  phone.link.cut();
  await app.addNote("Kept throughout");
  await app.tab.goto("/icon.svg");
  const outbox = await app.storage.read("outbox");
  for (const [key] of await app.storage.read("packs")) await app.storage.write("packs", key, "?");

  await app.tab.goto("/health");
  await expect(app.operations).toContainText(["rebuild · open · step: requested"]);
  expect(await app.storage.read("outbox")).toEqual(outbox);
  phone.link.restore();
  await app.untilUpToDate();
  await app.storage.untilLogIsClear();
  await app.openJob(job.details.title);
  expect(records.notes(job.id)).toEqual(["Kept throughout"]);
});

test("no one unreadable record stops the app from opening and working offline", async ({
  app,
  phone,
  job,
  records,
}) => {
  const damage = [
    ["meta", "head"],
    ["meta", "pass"],
    ["meta", "people"],
    ["outbox", 900],
    ["attention", 901],
    ["drafts", "note"],
    ["records", "app_versions"],
    ["records", "wal/head"],
    ["records", "sign_in"],
  ];
  phone.link.cut();
  for (const [store, key] of damage) {
    await app.tab.goto("/icon.svg");
    await app.storage.write(store, key, "{ not JSON");
    await app.tab.goto(`/jobs/${job.id}`);
    await app.addNote(`After ${key}`);
  }
  phone.link.restore();
  await app.syncNow();
  await expect.poll(() => records.notes(job.id)).toEqual(damage.map(([, key]) => `After ${key}`));
});
