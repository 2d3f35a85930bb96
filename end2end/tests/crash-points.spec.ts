/** Every operation is crashed at every point that the code lists, reopened and checked. */

import { ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { CrashPoints, storeFile } from "../support/crash-points.ts";
import { expect, test, theTestBuild } from "../support/day.ts";
import { SYNC_PATH } from "../support/exchange.ts";
import { noSignal } from "../support/faults.ts";
import { WASM } from "../support/pwa.ts";
import { BUILT_APP, readBuild, Release, TEST_APP } from "../support/release.ts";

const POINT_MS = 60_000;

/** Kills the browser once it stands at `stop`, and opens the app again with no network at all. */
async function crash(phone, stop, path = "/") {
  await stop.reached;
  // In this order, as a point that loses its connection goes on.
  await phone.kill();
  phone.link.cut();
  await phone.launch();
  return App.open(phone, path);
}

/** Accepts the update if it comes to that. The crash may come first. */
function updateUntil(app, stop) {
  const pressed = app.button("Update").click({ timeout: POINT_MS });
  pressed.catch(() => undefined);
  return Promise.race([stop.reached, pressed]);
}

/** Leaves one note waiting, and gives a check that it has arrived exactly once. */
async function queueNote({ phone, job, records }, app, text) {
  const outage = phone.link.intercept(SYNC_PATH, noSignal);
  await app.openJob(job.details.title);
  await app.addNote(text);
  const deliver = async (reopened) => {
    outage.remove();
    phone.link.restore();
    await reopened.syncNow();
    await reopened.untilUpToDate();
    expect(records.notes(job.id).filter((note) => note === text)).toHaveLength(1);
  };
  return { outage, deliver };
}

/** Each takes the app through one crash at `point`, and gives the tab that it ends with. */
const scenarios = {
  async promotion(day, app, point) {
    const { phone, points } = day;
    const before = await app.version.getAttribute("content");
    const next = await Release.create(point, { from: TEST_APP });
    const note = await queueNote(day, app, point);
    const stop = points.stopAt(point);
    next.serve(phone.link);
    await app.comeOnline();
    await updateUntil(app, stop);

    app = await crash(phone, stop, "/sync");
    await expect(app.queue).toContainText([point]);
    expect([before, next.version]).toContain(await app.version.getAttribute("content"));
    const sheets = await app.tab.evaluate(() =>
      [...document.styleSheets].map((s) => s.cssRules.length),
    );
    expect(sheets.filter(Boolean)).toHaveLength(await app.tab.locator("[rel=stylesheet]").count());

    await note.deliver(app);
    if ((await app.version.getAttribute("content")) !== next.version) {
      // It is offered again, unless the worker had been accepted and has now finished switching.
      const isActive = async () => (await app.storage.activeVersion()) === next.version;
      await app.comeOnline();
      await expect.poll(async () => (await app.updateOffer.isVisible()) || isActive()).toBe(true);
      await ((await isActive()) ? app.tab.reload() : app.button("Update").click());
    }
    await app.untilRunning(next.version);
    await app.storage.untilLogIsClear();
    await expect.poll(() => app.tab.evaluate(() => caches.keys())).toHaveLength(2);
    return app;
  },

  async rollback(day, app, point) {
    const { phone, points } = day;
    phone.expectError(/CompileError/);
    const before = await app.version.getAttribute("content");
    const spoil = [WASM, (wasm) => wasm.subarray(0, 1_000)];
    const broken = await Release.create(point, { from: TEST_APP, spoil });
    const note = await queueNote(day, app, point);
    const stop = points.stopAt(point);
    broken.serve(phone.link);
    await app.comeOnline();
    await updateUntil(app, stop);

    app = await crash(phone, stop, "/sync");
    await app.untilRunning(before);
    await expect(app.queue).toContainText([point]);
    await note.deliver(app);
    await app.storage.untilLogIsClear();
    expect(await app.storage.activeVersion()).toBe(before);
    return app;
  },

  /** From the release to the test build, so each point needs a new phone. */
  async migration(day, app, point) {
    const phone = await day.newDevice();
    const old = await App.installDurably(phone, ENGINEER);
    const note = await queueNote({ ...day, phone }, old, point);
    const stop = new CrashPoints(phone.link).stopAt(point);
    (await theTestBuild()).serve(phone.link);
    await old.comeOnline();
    await updateUntil(old, stop);

    const reopened = await crash(phone, stop, "/sync");
    await expect(reopened.queue).toContainText([point]);
    expect((await reopened.storage.user()).version).toBe(2);
    await note.deliver(reopened);
    await reopened.storage.untilLogIsClear();
    expect(phone.link.exchanges.filter(({ reply }) => reply?.changes?.reset)).toHaveLength(2);
    await phone.quit();
    return app;
  },

  /** Only the tab dies: a killed browser would forget its newest cookie, and hide a fault. */
  async "sign-out"(day, app, point) {
    const { phone, points, server } = day;
    const note = await queueNote(day, app, point);
    const stop = points.stopAt(point);
    await app.signOut("Keep and sign out");
    await stop.reached;
    await app.tab.close();
    phone.link.cut();

    app = await App.open(phone);
    await expect(app.button("Sign in")).toBeVisible();
    expect(await app.storage.read("packs")).toEqual([]);
    expect(await app.storage.read("outbox")).toHaveLength(1);
    phone.link.restore();
    await app.comeOnline();
    await app.storage.untilLogIsClear();
    expect(server.sql("SELECT * FROM sessions")).toEqual([]);
    await app.signIn(ENGINEER);
    await note.deliver(app);
    return app;
  },

  async rebuild(day, app, point) {
    const { phone, points, job } = day;
    const note = await queueNote(day, app, point);
    const earlier = phone.link.exchanges.length;
    const stop = points.stopAt(point);
    await app.openHealth();
    await app.button("Download jobs again").click();
    if (point.endsWith("committed")) {
      await expect(app.operations).toContainText(["step: requested"]);
      await note.deliver(app);
    }

    app = await crash(phone, stop);
    await app.openJob(job.details.title);
    await expect(app.timeline.first()).toContainText(point);
    await note.deliver(app);
    await app.storage.untilLogIsClear();
    const replies = phone.link.exchanges.slice(earlier).map(({ reply }) => reply);
    expect(replies.some((reply) => reply?.changes?.reset)).toBe(true);
    return app;
  },

  async "file-write"({ phone, points }, app, point) {
    const before = Object.keys(await app.storage.listedFiles()).length;
    const stop = points.stopAt(point);
    const stored = storeFile(app.tab);

    // First on a page that runs no recovery.
    app = await crash(phone, stop, "/icon.svg");
    await stored;
    expect(await app.storage.files()).toMatchObject(await app.storage.listedFiles());
    await app.tab.goto("/");
    await app.storage.untilLogIsClear();
    const listed = await app.storage.listedFiles();
    await expect.poll(() => app.storage.files()).toEqual(listed);
    const wasLost = /begun|chunk|before-written/.test(point);
    expect(Object.keys(listed)).toHaveLength(before + (wasLost ? 0 : 1));
    phone.link.restore();
    return app;
  },

  async send(day, app, point) {
    const stop = day.points.stopAt(point);
    const note = await queueNote(day, app, point);
    note.outage.remove();
    await app.syncNow();

    app = await crash(day.phone, stop, "/health");
    await expect(app.operations).toContainText(["step: sealed, 1 change"]);
    await note.deliver(app);
    return app;
  },
};

const scenarioOf = (point) => point.split(".")[0];

test.use({ testBuild: true });

for (const [name, scenario] of Object.entries(scenarios)) {
  test(`${name}: a crash at any point is recovered`, async ({
    phone,
    points,
    server,
    job,
    records,
    newDevice,
  }) => {
    const day = { phone, points, server, job, records, newDevice };
    let app = await App.installDurably(phone, ENGINEER);
    const all = await CrashPoints.list(app.tab);
    expect(new Set(all.map(scenarioOf))).toEqual(new Set(Object.keys(scenarios)));
    const own = all.filter((point) => scenarioOf(point) === name);
    test.setTimeout((own.length + 1) * POINT_MS);
    for (const point of own) {
      app = await test.step(point, () => scenario(day, app, point), { timeout: POINT_MS });
    }
  });
}

test("the release has no crash point, hook or stand-in migration", async () => {
  const traces = ["crash-point", "crash_points", "store_file", "next-release", "after-sealed"];
  traces.push("conformance", "a_new_store_is_empty");
  const found = async (folder) => {
    const files = [...(await readBuild(folder)).values()];
    // The service worker's wasm is in its script, in hexadecimal.
    const spellings = (text) => [text, Buffer.from(text).toString("hex")];
    const has = (text) => files.some((file) => spellings(text).some((it) => file.includes(it)));
    return traces.filter(has);
  };
  expect(await found(TEST_APP)).toEqual(traces);
  expect(await found(BUILT_APP)).toEqual([]);
});
