/** Several tabs, and several people, on one device. */

import { ENGINEER, SECOND_ENGINEER } from "../support/api.ts";
import { App, SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { carriesIntents, SYNC_PATH } from "../support/exchange.ts";
import { answer, dropReply, holdReply, noSignal } from "../support/faults.ts";
import { freeze, thaw } from "../support/freeze.ts";

/** Collects the tab's own sync requests from now on. */
function requestsOf(app) {
  const requests = [];
  app.tab.on("request", (request) => request.url().endsWith(SYNC_PATH) && requests.push(request));
  return requests;
}

async function secondTab(phone, job) {
  const second = await App.open(phone, `/jobs/${job.id}`);
  await second.untilUpToDate();
  return second;
}

test("two tabs show the same, share one event stream, and only one sends", async ({
  app,
  phone,
  job,
}) => {
  const second = await secondTab(phone, job);
  const [fromFirst, fromSecond] = [requestsOf(app), requestsOf(second)];
  phone.link.cut();
  await app.addNote("From the first");
  await expect(second.timeline.first()).toContainText("From the first");
  await second.addNote("From the second");
  await expect(app.timeline.first()).toContainText("From the second");
  for (const each of [app, second])
    await expect(each.banner).toHaveText("Offline · 2 changes waiting");

  phone.link.restore();
  await second.syncNow();
  for (const each of [app, second]) await each.untilUpToDate();
  expect([fromFirst.length > 0, fromSecond.length]).toEqual([true, 0]);
  await expect.poll(() => phone.link.openEventStreams).toBe(1);
});

test("Sync now in two tabs while the retry timer fires runs one drainer", async ({
  app,
  phone,
  job,
  records,
}) => {
  const second = await secondTab(phone, job);
  const failure = phone.link.interceptOnce(carriesIntents, answer({ status: 503 }));
  const hold = holdReply();
  const sends = phone.link.intercept(carriesIntents, hold);
  await app.addPart("Valve", "1");
  await failure.done;
  await Promise.all([app.go("Sync"), second.go("Sync")]);
  const pressBoth = () => Promise.all([app, second].map((each) => each.button("Sync now").click()));
  await pressBoth();
  await hold.reached;
  const sentWhenHeld = phone.link.exchanges.length;
  await pressBoth();
  for (const each of [app, second]) await expect(each.banner).toHaveText("Syncing 1 change…");
  expect(phone.link.exchanges).toHaveLength(sentWhenHeld);
  hold.release();

  for (const each of [app, second]) await each.untilUpToDate();
  expect([sends.count, records.audit(ENGINEER).length]).toEqual([1, 1]);
});

test("a lost reply, retried from two tabs and across a server restart, has one effect", async ({
  app,
  phone,
  server,
  job,
  records,
}) => {
  const second = await secondTab(phone, job);
  const losing = phone.link.intercept(SYNC_PATH, dropReply);
  await app.addPart("Valve", "3");
  await expect.poll(() => records.audit(ENGINEER)).toHaveLength(1);
  await Promise.all([app.syncNow(), second.syncNow()]);
  await app.tab.close();
  await server.restart();
  await expect(second.queue).toContainText([WAITING]);
  losing.remove();

  await second.button("Sync now").click();
  await second.untilUpToDate();
  await second.openJob(job.details.title);
  await expect(second.total("Valve")).toHaveText("3");
  expect(records.audit(ENGINEER)).toHaveLength(1);
  expect(records.job(job.id).timeline).toHaveLength(1);
});

test("a visible tab takes over from a leader frozen in the middle of a send", async ({
  app,
  phone,
  job,
  records,
}) => {
  const second = await secondTab(phone, job);
  const hold = holdReply();
  phone.link.interceptOnce(carriesIntents, hold);
  await app.addPart("Valve", "1");
  await hold.reached;
  await freeze(app.tab);
  await second.button("One more Valve").click();

  await expect(second.jobHeader).toContainText(WAITING);
  await expect(second.jobHeader).toContainText(SYNCED);

  hold.release();
  await thaw(app.tab);
  await app.button("One more Valve").click();
  for (const each of [app, second]) {
    await expect(each.total("Valve")).toHaveText("3");
    await each.untilUpToDate();
  }
  expect(records.audit(ENGINEER)).toHaveLength(3);
  await expect.poll(() => phone.link.openEventStreams).toBe(1);
});

test("a tab frozen in the middle of a write lets the others write, and finishes when it thaws", async ({
  app,
  phone,
  job,
  records,
}) => {
  const second = await secondTab(phone, job);
  await app.addPart("Valve", "1");
  for (const each of [app, second]) await each.untilUpToDate();
  // A real freeze cannot be aimed at so short a moment, so the browser's events are imitated.
  const aborted = second.tab.evaluate(() => {
    const { promise, resolve } = Promise.withResolvers();
    const get = IDBObjectStore.prototype.get;
    IDBObjectStore.prototype.get = function (key) {
      IDBObjectStore.prototype.get = get;
      this.transaction.addEventListener("abort", () => resolve(true));
      queueMicrotask(() => document.dispatchEvent(new Event("freeze")));
      return get.call(this, key);
    };
    return promise;
  });
  await second.button("One more Valve").click();
  await aborted;
  await app.button("One more Valve").click();
  await expect(app.total("Valve")).toHaveText("2");

  await second.tab.evaluate(() => document.dispatchEvent(new Event("resume")));
  for (const each of [app, second]) await expect(each.total("Valve")).toHaveText("3");
  await expect.poll(() => records.audit(ENGINEER)).toHaveLength(3);
});

test("one person's queue is never shown to, or sent as, the next", async ({
  app,
  phone,
  job,
  records,
}) => {
  const second = await secondTab(phone, job);
  const blocked = phone.link.intercept(carriesIntents, noSignal);
  await app.addNote("Mine alone");
  await app.signOut("Keep and sign out");
  for (const each of [app, second]) await expect(each.button("Sign in")).toBeVisible();
  blocked.remove();

  await app.signIn(SECOND_ENGINEER);
  for (const each of [app, second]) await each.untilUpToDate();
  await expect(second.title).toHaveText("This job is not on this device");
  await app.go("Sync");
  await expect(app.tab.getByText("Nothing is waiting")).toBeVisible();
  expect(records.notes(job.id)).toEqual([]);

  await app.signOut();
  await app.signIn(ENGINEER);
  await app.untilUpToDate();
  expect(records.audit(ENGINEER).map((row) => row.kind)).toEqual(["add_note"]);
  expect(records.audit(SECOND_ENGINEER)).toEqual([]);
});

test("a draft follows the user between tabs, and is gone from all once saved", async ({
  app,
  phone,
  job,
}) => {
  const second = await secondTab(phone, job);
  await app.field("Note").fill("Begun here");
  await expect(second.field("Note")).toHaveValue("Begun here");
  await second.button("Add note").click();
  await expect(app.timeline.first()).toContainText("Begun here");
  await expect(app.field("Note")).toBeEmpty();
});
