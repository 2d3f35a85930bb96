/** The browser, a tab or the storage dies at the worst moment. */

import { ENGINEER, plainJob } from "../support/api.ts";
import { App, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { carriesIntents, firstPageOnly, SYNC_PATH } from "../support/exchange.ts";
import { alterReply, holdReply, holdRequest } from "../support/faults.ts";

test("20 of 20 accepted actions survive SIGKILL", async ({ phone, job, records }) => {
  let app = await App.installDurably(phone, ENGINEER);
  phone.link.cut();
  await app.openJob(job.details.title);
  await app.addPart("Valve", "1");
  for (let total = 2; total <= 20; total++) {
    await app.button("One more Valve").click();
    // Not `expect`, whose polling would give the disk time to catch up.
    await app.tab.waitForFunction(
      (text) => document.body.innerText.includes(text),
      `${total} changes`,
    );
  }
  await phone.kill();

  await phone.launch();
  app = await App.open(phone, `/jobs/${job.id}`);
  await expect(app.total("Valve")).toHaveText("20");
  phone.link.restore();
  await app.untilUpToDate();
  expect(records.audit(ENGINEER)).toHaveLength(20);
});

test("every write to the outbox asks for strict durability", async ({ app }) => {
  const durabilities = await app.tab.evaluateHandle(() => {
    const [seen, put] = [[], IDBObjectStore.prototype.put];
    IDBObjectStore.prototype.put = function (...values) {
      if (this.name === "outbox") seen.push(this.transaction.durability);
      return put.apply(this, values);
    };
    return seen;
  });
  await app.addNote("On the platter");
  expect(await durabilities.jsonValue()).toEqual(["strict"]);
});

for (const [moment, hold] of [
  ["before the server has it", holdRequest],
  ["after the server has committed", holdReply],
]) {
  test(`killed in the middle of a send, ${moment}`, async ({ phone, job, records }) => {
    let app = await App.installDurably(phone, ENGINEER);
    await app.openJob(job.details.title);
    const held = hold();
    phone.link.interceptOnce(carriesIntents, held);
    await app.addPart("Valve", "2");
    await held.reached;
    await app.addPart("Valve", "3");
    await phone.kill();

    phone.link.cut();
    await phone.launch();
    app = await App.open(phone, "/sync");
    await expect(app.queue).toContainText(["Add 2 × Valve", "Add 3 × Valve"]);
    phone.link.restore();
    held.release();
    await app.untilUpToDate();
    await app.openJob(job.details.title);
    await expect(app.total("Valve")).toHaveText("5");
    expect(records.audit(ENGINEER)).toHaveLength(2);
  });
}

test("killed at each step of a paged pull, it converges", async ({
  phone,
  office,
  records,
  jobs,
}) => {
  await App.installDurably(phone, ENGINEER);
  await phone.quit();
  const engineer = records.userId(ENGINEER);
  const nextWeekMs = Date.now() + 7 * 86_400_000;
  await office.create(
    Array.from({ length: 6_000 }, (_, n) => plainJob(`Bulk ${n}`, engineer, nextWeekMs)),
  );
  const cursors = new Set();

  // Each launch stores one page, and dies with the next on its way.
  for (let isPaging = true; isPaging;) {
    const held = holdReply();
    let seen = 0;
    const next = phone.link.interceptOnce(
      (request) => request.path === SYNC_PATH && ++seen === 2,
      held,
    );
    const cut = phone.link.intercept(SYNC_PATH, alterReply(firstPageOnly));
    const before = phone.link.exchanges.length;
    await phone.launch();
    await App.open(phone);
    const page = () => phone.link.exchanges[before];
    await expect.poll(() => page()?.reply).toBeDefined();
    cursors.add(page().request.cursor);
    isPaging = page().reply.changes.more;
    // The last page has no next, so that kill races with its settling.
    if (isPaging) await held.reached;
    await phone.kill();
    next.remove();
    cut.remove();
    held.release();
  }

  expect(cursors.size).toBe(3);
  await phone.launch();
  const app = await App.open(phone);
  await app.untilUpToDate();
  await app.field("Filter").selectOption("Open");
  await expect(app.button(/^All/)).toHaveText(`All ${6_000 + jobs.length}`);
});

test("a connection closed under the app is reopened", async ({ app, phone, job }) => {
  phone.link.cut();
  await app.tab.evaluate(() => {
    const transaction = IDBDatabase.prototype.transaction;
    IDBDatabase.prototype.transaction = function (...values) {
      if (!values[0].includes("outbox")) return transaction.apply(this, values);
      IDBDatabase.prototype.transaction = transaction;
      this.close();
      return this.transaction(...values);
    };
  });
  await app.addNote("After the drop");

  await app.tab.goto(`/jobs/${job.id}`);
  await expect(app.timeline.first()).toContainText("After the drop");
  await expect(app.timeline.first()).toContainText(WAITING);
});

test("a write that the browser never answers after closing the connection is reported", async ({
  app,
}) => {
  // As Chromium treats a transaction begun just as it takes a connection away.
  await app.tab.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...values) {
      const request = put.apply(this, values);
      if (this.name !== "outbox") return request;
      IDBObjectStore.prototype.put = put;
      const { db } = this.transaction;
      db.addEventListener("abort", (event) => event.stopPropagation(), {
        capture: true,
        once: true,
      });
      this.transaction.abort();
      setTimeout(() => db.dispatchEvent(new Event("close")));
      return request;
    };
  });
  await app.field("Note").fill("Nearly stuck");
  await app.button("Add note").click();
  await expect(app.alerts).toContainText("the browser closed it");
  await app.addNote("Nearly stuck");
});

test("a write that aborts is reported, never shown as waiting, and the text stays", async ({
  app,
}) => {
  await app.tab.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...values) {
      const request = put.apply(this, values);
      if (this.name === "outbox") {
        IDBObjectStore.prototype.put = put;
        this.transaction.abort();
      }
      return request;
    };
  });
  await app.field("Note").fill("Nearly lost");
  await app.button("Add note").click();

  await expect(app.alerts).toContainText("Not saved. This device’s storage failed");
  await expect(app.field("Note")).toHaveValue("Nearly lost");
  await expect(app.tab.getByText(WAITING)).toHaveCount(0);
  await app.addNote("Nearly lost");
});

test("a panic offers a reload, and is reported with the queue depth and no customer text", async ({
  app,
  phone,
  server,
  job,
  records,
}) => {
  phone.expectError(/unreachable/);
  phone.link.cut();
  await app.addNote("Confidential finding");
  // An intent cannot be given an id without randomness.
  await app.tab.evaluate(() => {
    crypto.getRandomValues = () => {
      throw new Error("Confidential failure");
    };
  });
  await app.button("Start work").click();
  await expect(app.title).toHaveText("Something went wrong");

  await app.button("Reload").click();
  await expect(app.title).toHaveText(job.details.title);
  phone.link.restore();
  await app.untilUpToDate();
  expect(records.notes(job.id)).toEqual(["Confidential finding"]);
  await app.syncNow();
  await app.untilUpToDate();
  const reports = server.logs.split("\n").filter((line) => line.includes("panicked"));
  expect(reports).toEqual([expect.stringContaining('"queue_depth":1')]);
  expect(server.logs).not.toContain("Confidential");
});
