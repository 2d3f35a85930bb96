import { readFile } from "node:fs/promises";
import { App } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { carriesIntents } from "../support/exchange.ts";
import { noSignal } from "../support/faults.ts";

/** An open operation as some build might have left it. */
function operation(id, fields) {
  const common = { id, schema: 1, payload: "", state: "open", step: "begun", owner: "tab 000000" };
  const times = { began_ms: Date.now() - 3 * 3_600_000, touched_ms: 0, hard_deadline_ms: 0 };
  const stored = { ...common, ...times, fence: 1, trouble: null, trail: [], ...fields };
  return [`wal/open/${String(id).padStart(10, "0")}`, JSON.stringify(stored)];
}

test("a send that is unanswered shows with its owner, and the office hears of the queue", async ({
  app,
  phone,
  server,
  job,
}) => {
  phone.link.intercept(carriesIntents, noSignal);
  await app.addNote("The key is under the mat");
  await app.openHealth();
  await expect(app.operations).toContainText([/send · open · step: sealed, 1 change · owner: tab/]);
  await expect(app.fact("Queue depth")).toHaveText("1");
  await expect(app.fact("Leader")).toContainText("this one");
  await expect(app.fact("Last recovery")).toContainText(/took \d+\.\d ms/);
  await expect(app.fact("Storage used")).toContainText(/\d+ MB of \d+ MB/);
  await expect(app.tab.getByRole("list", { name: "Trace" })).toContainText("promotion · committed");

  const version = await app.version.getAttribute("content");
  await expect
    .poll(() => server.sql("SELECT * FROM devices WHERE app_version = ?", version))
    .toMatchObject([{ queue_depth: 1, repairs: 0, oldest_ms: expect.any(Number) }]);

  const download = app.tab.waitForEvent("download");
  await app.button("Download diagnostics").click();
  const text = await readFile(await (await download).path(), "utf8");
  expect(text).toContain("Queue depth: 1");
  const { title, customer, address } = job.details;
  for (const words of ["under the mat", title, customer, address, "example.com"]) {
    expect(text).not.toContain(words);
  }
});

test("an unknown or unreadable operation asks for repair, and a newer build's is left alone", async ({
  app,
}) => {
  const newer = operation(90, { schema: 99, key: "hologram/1", task: '{"hologram":{}}' });
  const unknown = operation(91, { key: "teleport/1", task: '{"teleport":{}}' });
  for (const [key, text] of [newer, unknown, ["wal/open/0000000092", 7]]) {
    await app.storage.write("records", key, text);
  }
  await app.tab.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(app.alerts).toContainText("needs repair");
  await app.openHealth();
  await expect(app.operations).toContainText([
    /left for that version.*hologram · open/,
    /teleport · repair-required · step: begun · owner: tab 000000 · 3 hours old/,
    /An unknown task/,
  ]);
  await expect(app.fact("Need repair")).toHaveText("2");

  for (const left of [2, 1]) {
    await app.button("Dismiss").first().click();
    await expect(app.operations).toHaveCount(left);
  }
  expect(await app.storage.records("wal/open/")).toEqual(Object.fromEntries([newer]));
});

test("a purge that keeps failing can be tried again with no one signed in", async ({
  app,
  phone,
}) => {
  await phone.context.addInitScript(() => {
    const clear = IDBObjectStore.prototype.clear;
    IDBObjectStore.prototype.clear = function () {
      if (!window.isMended) throw new DOMException("The disk failed", "UnknownError");
      return clear.call(this);
    };
  });
  const { name: database } = await app.storage.user();
  const { epoch } = JSON.parse((await app.storage.records("sign_in")).sign_in);
  const task = JSON.stringify({ sign_out: { database, epoch, discard_through: null } });
  await app.tab.goto("/icon.svg");
  await app.storage.write("records", ...operation(90, { key: `sign-out/${epoch}`, task }));
  await app.storage.write("records", "sign_in", "null");

  app = await App.open(phone);
  await app.alerts.getByRole("link", { name: "See what" }).click();
  await expect(app.operations).toContainText(["could not be taken off this device"]);
  await app.tab.evaluate(() => (window.isMended = true));
  await app.button("Try again").click();
  await expect(app.fact("Need repair")).toHaveText("0");
  await expect.poll(() => app.storage.read("packs")).toEqual([]);
});

test("the release stores, checks and removes a file in its worker", async ({ app, phone }) => {
  phone.link.cut();
  await app.openHealth();
  await app.button("Test file storage").click();
  await expect(app.tab.getByText("A test file was saved, checked and removed.")).toBeVisible();
  await expect(app.tab.getByRole("list", { name: "Trace" })).toContainText(
    "file-write · verified · file worker",
  );
  expect(await app.storage.files()).toEqual({});
});
