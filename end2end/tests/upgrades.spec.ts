/** From the release to the test build, which is compiled apart and has one more migration. */

import { ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { expect, test, theTestBuild } from "../support/day.ts";
import { SYNC_PATH } from "../support/exchange.ts";
import { holdRequest, noSignal } from "../support/faults.ts";
import { freeze, thaw } from "../support/freeze.ts";
import { tryUpdate, WASM } from "../support/pwa.ts";
import { Release, TEST_APP } from "../support/release.ts";

async function deploy(release, phone, app) {
  release.serve(phone.link);
  await app.comeOnline();
  await expect(app.updateOffer).toBeVisible();
}

test("an install that is interrupted with work queued starts offline, resumes and drains", async ({
  phone,
  job,
  records,
}) => {
  const next = await theTestBuild();
  const old = await App.installDurably(phone, ENGINEER);
  const first = await old.version.getAttribute("content");
  const outage = phone.link.intercept(SYNC_PATH, noSignal);
  await old.openJob(job.details.title);
  await old.addPart("Valve", "2");

  const download = holdRequest();
  phone.link.interceptOnce(WASM, download);
  next.serve(phone.link);
  await old.comeOnline();
  await download.reached;
  const hasStored = (path) => old.tab.evaluate(async (it) => Boolean(await caches.match(it)), path);
  await expect.poll(() => hasStored(next.newSheet)).toBe(true);
  phone.link.cut();
  await phone.kill();

  await phone.launch();
  const kept = await App.open(phone, `/jobs/${job.id}`);
  await kept.untilRunning(first);
  await kept.button("One more Valve").click();
  await expect(kept.total("Valve")).toHaveText("3");
  await kept.openHealth();
  await expect(kept.operations).toContainText(["It is left for that version to finish."]);

  const app = await App.open(phone, "/sync");
  phone.link.paths.length = 0;
  phone.link.restore();
  await app.comeOnline();
  await expect(app.updateOffer).toBeVisible();
  expect(phone.link.paths, "the download resumes").not.toContain(next.newSheet);
  expect((await app.storage.user()).version).toBe(1);
  await kept.openJob(job.details.title);
  await kept.button("One more Valve").click();
  await expect(kept.total("Valve")).toHaveText("4");

  phone.link.cut();
  await app.button("Update").click();
  await app.untilRunning(next.version);
  await expect(app.queue).toHaveCount(3);
  expect((await app.storage.user()).version).toBe(2);
  await expect(kept.title).toHaveText("Jobsheet has been updated");

  outage.remove();
  phone.link.restore();
  await app.syncNow();
  await app.untilUpToDate();
  expect(records.audit(ENGINEER)).toHaveLength(3);
  await kept.button("Reload").click();
  await expect(kept.total("Valve")).toHaveText("4");
  await app.storage.untilLogIsClear();
  await app.openHealth();
  await expect(app.fact("Active version")).toHaveText(next.version.slice(0, 12));
  await expect(app.fact("Previous version")).toHaveText(first.slice(0, 12));
});

test("the new build migrates with a sign-out open, and finishes it", async ({
  app,
  phone,
  server,
}) => {
  const next = await theTestBuild();
  await deploy(next, phone, app);
  phone.link.cut();
  await app.addNote("Kept through both");
  // The old build can begin the sign-out, and can get no further.
  const jamOldBuild = (version) => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (value, key) {
      const isOld = !document.querySelector(`meta[content="${version}"]`);
      if (key === "pass" && isOld) throw new DOMException("The disk failed", "UnknownError");
      return put.call(this, value, key);
    };
  };
  await app.tab.addInitScript(jamOldBuild, next.version);
  await app.tab.reload();
  await app.signOut("Keep and sign out");
  await expect(app.button("Sign in")).toBeVisible();
  const left = await app.storage.operations("open");
  expect(left).toContainEqual(expect.objectContaining({ schema: 1, step: "begun" }));
  expect(await app.storage.read("packs")).not.toEqual([]);

  await app.button("Update").click();
  await app.untilRunning(next.version);
  await expect(app.button("Sign in")).toBeVisible();
  expect((await app.storage.user()).version).toBe(2);
  expect(await app.storage.read("packs")).toEqual([]);
  expect(await app.storage.read("outbox")).toHaveLength(1);
  phone.link.restore();
  await app.comeOnline();
  await app.storage.untilLogIsClear();
  expect(server.sql("SELECT * FROM sessions")).toEqual([]);
});

test("a reload that bypasses the worker does not migrate under the active version", async ({
  app,
  phone,
  job,
}) => {
  const next = await theTestBuild();
  await deploy(next, phone, app);
  const other = await App.open(phone);
  await (await phone.context.newCDPSession(app.tab)).send("Page.reload", { ignoreCache: true });
  await expect(app.title).toHaveText("Jobsheet has not finished updating");
  expect((await other.storage.user()).version).toBe(1);

  await app.button("Update").click();
  await expect(app.title).toHaveText(job.details.title);
  await app.untilRunning(next.version);
});

test("an upgrade that a frozen tab blocks says what to do, and goes on when it lets go", async ({
  app,
  phone,
  job,
}) => {
  const next = await theTestBuild();
  const other = await App.open(phone);
  await other.untilUpToDate();
  // Chromium may close a frozen tab's connections for it, and other browsers do not.
  const { name } = await other.storage.user();
  await other.tab.evaluate(
    (it) => new Promise((resolve) => ((window.held = indexedDB.open(it)).onsuccess = resolve)),
    name,
  );
  await deploy(next, phone, app);
  await app.button("Update").click();
  await expect(app.title).toHaveText("Close your other Jobsheet tabs");

  await other.tab.close();
  await expect(app.title).toHaveText(job.details.title);
  await app.untilUpToDate();
});

test("a tab that slept through an upgrade asks to be reloaded", async ({ app, phone, job }) => {
  const other = await App.open(phone);
  await other.untilUpToDate();
  const next = await theTestBuild();
  await deploy(next, phone, app);
  await freeze(other.tab);
  await app.button("Update").click();
  await expect(app.version).toHaveAttribute("content", next.version);
  await expect(app.title).toHaveText(new RegExp(`Close your other|${job.details.title}`));
  await thaw(other.tab);
  await expect(other.title).toHaveText("Jobsheet has been updated");
  await app.untilUpToDate();
});

const SCRIPT = /^jobsheet-app.*\.js$/;
const BAD_MIGRATION = {
  error: /unwrap_throw|unreachable/,
  spoil: [
    SCRIPT,
    (script) => `IDBDatabase.prototype.createObjectStore = () => { throw new Error(); };${script}`,
  ],
};

test("a migration that first fails at sign-in is rolled back too", async ({
  app,
  phone,
  job,
  records,
}) => {
  phone.expectError(BAD_MIGRATION.error);
  const first = await app.version.getAttribute("content");
  const outage = phone.link.intercept(SYNC_PATH, noSignal);
  await app.addNote("Kept for the next sign-in");
  await app.signOut("Keep and sign out");
  await expect(app.button("Sign in")).toBeVisible();
  outage.remove();
  const broken = await Release.create("broken", { from: TEST_APP, spoil: BAD_MIGRATION.spoil });
  await deploy(broken, phone, app);
  await app.button("Update").click();
  await app.untilRunning(broken.version);
  await app.storage.untilLogIsClear();

  await app.signIn(ENGINEER);
  await app.untilRunning(first);
  await app.signIn(ENGINEER);
  await app.untilUpToDate();
  expect(records.notes(job.id)).toEqual(["Kept for the next sign-in"]);
  await app.storage.untilLogIsClear();
});

const failures = {
  "panics before its boot check": { error: /unreachable/ },
  "cannot migrate the database": BAD_MIGRATION,
  "has a module that does not load": {
    error: /CompileError/,
    spoil: [WASM, (wasm) => wasm.subarray(0, 1_000)],
  },
  "never starts": { spoil: [SCRIPT, () => ""] },
};
for (const [name, { error, spoil }] of Object.entries(failures)) {
  test(`a version that ${name} is rolled back, harms nothing and is not offered again`, async ({
    app,
    phone,
    points,
    job,
    records,
  }) => {
    if (error) phone.expectError(error);
    const first = await app.version.getAttribute("content");
    const outage = phone.link.intercept(SYNC_PATH, noSignal);
    await app.addNote("Before the update");
    const other = await App.open(phone);
    const broken = await Release.create("broken", { from: TEST_APP, spoil });
    if (!spoil) points.stopAt("promotion.before-committed").panic();
    await deploy(broken, phone, app);
    await app.button("Update").click();

    await expect(app.alerts).toContainText("The update did not start", { timeout: 40_000 });
    await app.untilRunning(first);
    expect((await app.storage.user()).version).toBe(1);
    await expect(other.updateOffer).toBeHidden();
    outage.remove();
    await app.syncNow();
    await app.untilUpToDate();
    expect(records.notes(job.id)).toEqual(["Before the update"]);

    await phone.restart();
    app = await App.open(phone, "/health");
    await app.untilRunning(first);
    await expect(app.fact("Rolled back")).toHaveText(broken.version.slice(0, 12));
    if (spoil) return;

    // The same version again, behind a worker that differs.
    broken.withWorkerChanged().serve(phone.link);
    expect(await tryUpdate(app.tab)).toBe("redundant");
    await expect(app.updateOffer).toBeHidden();

    const mended = await theTestBuild();
    await deploy(mended, phone, app);
    await app.button("Update").click();
    await app.untilRunning(mended.version);
    await app.untilUpToDate();
  });
}
