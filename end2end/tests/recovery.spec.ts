/** Who owns recovery, and what it does with what it cannot finish. */

import { ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { storeFile } from "../support/crash-points.ts";
import { expect, test } from "../support/day.ts";
import { carriesIntents } from "../support/exchange.ts";
import { holdReply } from "../support/faults.ts";
import { freeze, thaw } from "../support/freeze.ts";

const owners = ({ trail }, event) => trail.filter((it) => it.event === event).map((it) => it.owner);
const finished = async (app, type) =>
  (await app.storage.operations("done")).filter(({ key }) => key.startsWith(type));

function withoutWebLocks(phone) {
  return phone.context.addInitScript(() => delete Navigator.prototype.locks);
}

test.use({ testBuild: true });

for (const hasWebLocks of [true, false]) {
  test.describe(hasWebLocks ? "with Web Locks" : "with no Web Locks", () => {
    test.beforeEach(({ phone }) => (hasWebLocks ? undefined : withoutWebLocks(phone)));

    test("two tabs that start at once purge once, and neither shows a screen before", async ({
      app,
      phone,
      points,
    }) => {
      const crash = points.stopAt("sign-out.after-begun");
      await app.signOut();
      await crash.reached;
      await app.tab.close();

      const recovering = points.stopAt("sign-out.before-fenced");
      const tabs = await Promise.all([App.open(phone), App.open(phone)]);
      await recovering.reached;
      for (const { tab } of tabs)
        await tab.waitForFunction(() => performance.getEntriesByName("recovery").length);
      for (const each of tabs) await expect(each.title).toHaveCount(0);
      recovering.goOn();

      for (const each of tabs) await expect(each.button("Sign in")).toBeVisible();
      expect(await tabs[0].storage.read("packs")).toEqual([]);
      await tabs[0].storage.untilLogIsClear();
      const [operation] = await finished(tabs[0], "sign-out");
      expect(owners(operation, "purged")).toHaveLength(1);
      expect(owners(operation, "committed")).toHaveLength(1);
    });

    test("an owner that thaws after being taken over has its step refused", async ({
      app,
      phone,
      points,
    }) => {
      const stop = points.stopAt("sign-out.before-fenced");
      await app.signOut();
      await stop.reached;
      const [{ owner: stale }] = await app.storage.operations("open");
      await freeze(app.tab);

      // The new owner has the same step still to record, so only the token tells them apart.
      const takeover = points.stopAt("sign-out.before-fenced");
      const other = await App.open(phone);
      await takeover.reached;
      const reloaded = app.tab.waitForEvent("load");
      stop.goOn();
      await thaw(app.tab);
      await reloaded;
      expect(await other.storage.operations("open")).toMatchObject([{ step: "begun", fence: 2 }]);

      takeover.goOn();
      await other.storage.untilLogIsClear();
      const [operation] = await finished(other, "sign-out");
      expect(owners(operation, "fenced")).toHaveLength(1);
      expect(owners(operation, "fenced")).not.toContain(stale);
    });
  });
}

test("with no Web Locks one tab sends, and another takes over when it closes", async ({
  phone,
  job,
  records,
}) => {
  await withoutWebLocks(phone);
  const leader = await App.install(phone, ENGINEER);
  const app = await App.open(phone, `/jobs/${job.id}`);
  await app.untilUpToDate();
  const held = holdReply();
  phone.link.interceptOnce(carriesIntents, held);
  await app.addPart("Valve", "1");
  await held.reached;
  await app.syncNow();
  await app.openHealth();
  await expect(app.fact("Locks")).toHaveText("Leases in IndexedDB");
  await expect(app.fact("Leader")).not.toContainText("this one");
  expect(phone.link.exchanges.filter(({ request }) => request.intents.length)).toHaveLength(1);

  await leader.tab.close();
  await expect(app.fact("Leader")).toContainText("this one");
  await app.untilUpToDate();
  expect(records.audit(ENGINEER)).toHaveLength(1);
});

test.describe("the file worker", () => {
  const deaths = {
    panics: (stop) => stop.panic(),
    "vanishes with no word": (_, tab) => tab.workers()[0].evaluate(() => self.close()),
  };
  for (const [name, die] of Object.entries(deaths)) {
    test(`is restarted if it ${name}, and the file is stored whole`, async ({ app, points }) => {
      const stop = points.stopAt("file-write.chunk-written");
      const stored = storeFile(app.tab);
      await stop.reached;
      await die(stop, app.tab);

      const id = await stored;
      const listed = await app.storage.listedFiles();
      expect(Object.keys(listed)).toEqual([id]);
      expect(await app.storage.files()).toMatchObject(listed);
      const [operation] = await finished(app, "file-write");
      expect(owners(operation, "written")).not.toEqual(owners(operation, "begun"));
    });
  }

  test("leaves a damaged file for repair, which compaction spares until it is dismissed", async ({
    app,
    phone,
    points,
    server,
  }) => {
    const stop = points.stopAt("file-write.after-written");
    const stored = storeFile(app.tab);
    await stop.reached;
    const [temporary] = Object.keys(await app.storage.files());
    await app.storage.writeFile(temporary, "bit rot");
    await app.storage.writeFile("orphan", "left behind");
    await app.tab.close();
    await stored;

    app = await App.open(phone);
    await expect.poll(async () => Object.keys(await app.storage.files())).toEqual([temporary]);
    await app.syncNow();
    await expect.poll(() => server.sql("SELECT repairs FROM devices")).toEqual([{ repairs: 1 }]);
    await app.alerts.getByRole("link", { name: "See what" }).click();
    await expect(app.operations).toContainText(["The file was damaged"]);
    expect(await app.storage.listedFiles()).toEqual({});

    await app.button("Dismiss").click();
    await expect(app.operations).toHaveCount(0);
    await expect.poll(() => app.storage.files()).toEqual({});
  });
});
