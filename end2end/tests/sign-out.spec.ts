import { ENGINEER, SECOND_ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { SYNC_PATH } from "../support/exchange.ts";
import { holdReply } from "../support/faults.ts";
import { freeze, thaw } from "../support/freeze.ts";

async function expectSignedOut(app, { unsent }) {
  await expect(app.button("Sign in")).toBeVisible();
  await expect.poll(() => app.storage.read("packs")).toEqual([]);
  expect(await app.storage.read("outbox")).toHaveLength(unsent);
}

/** The tab hears no broadcast and no change of visibility, so only the database can stop it. */
function deafen({ tab }) {
  return tab.evaluate(() => {
    MessageEvent.prototype.__defineGetter__("data", () => "");
    addEventListener("visibilitychange", (event) => event.stopPropagation(), { capture: true });
  });
}

test("sign-out says how much is unsent, and can sync it first", async ({
  app,
  phone,
  job,
  records,
  server,
}) => {
  phone.link.cut();
  await app.addNote("One");
  await app.addNote("Two");
  await app.signOut("Sync first");
  await expect(app.tab.getByRole("group")).toContainText("2 changes have not reached the office");
  await expect(app.tab.getByRole("group")).toContainText("cannot be reached yet");

  await app.comeOnline();
  phone.link.restore();
  await expectSignedOut(app, { unsent: 0 });
  expect(records.notes(job.id)).toEqual(["One", "Two"]);
  await expect.poll(() => server.sql("SELECT * FROM sessions")).toEqual([]);
});

test("syncing first does not sign out past a rejection", async ({ app, phone, job, office }) => {
  phone.link.cut();
  await app.button("Complete job").click();
  await office.reassign(job, null);
  await app.signOut("Sync first");
  await app.comeOnline();
  phone.link.restore();
  await expect(app.tab.getByRole("group")).toContainText("Syncing cannot deliver what is left");
});

test("discarding takes a second press, and removes the work and its drafts", async ({
  app,
  phone,
  job,
  records,
}) => {
  phone.link.cut();
  await app.addNote("Never mind");
  await app.field("Note").fill("Half typed");
  await app.signOut("Discard…");
  expect(await app.storage.read("outbox")).toHaveLength(1);
  await app.button("Discard and sign out").click();
  await expectSignedOut(app, { unsent: 0 });
  expect(await app.storage.read("drafts")).toEqual([]);

  phone.link.restore();
  await app.signIn(ENGINEER);
  await app.untilUpToDate();
  await app.storage.untilLogIsClear();
  await app.openJob(job.details.title);
  await app.addNote("Afterwards");
  await expect.poll(() => records.notes(job.id)).toEqual(["Afterwards"]);
});

test("a reply that arrives after sign-out brings nothing back", async ({
  app,
  phone,
  job,
  office,
}) => {
  const late = holdReply();
  await office.edit(job, "title", "First change");
  await expect(app.title).toHaveText("First change");
  phone.link.interceptOnce(SYNC_PATH, late);
  await office.act(job.id, { add_note: { text: "On its way" } });
  await late.reached;
  await deafen(app);

  const other = await App.open(phone);
  await other.signOut();
  await expectSignedOut(other, { unsent: 0 });
  late.release();
  await expectSignedOut(app, { unsent: 0 });
});

test("a tab that was frozen through a change of user can act as neither", async ({
  app,
  phone,
  records,
}) => {
  const { name } = await app.storage.user();
  await app.field("Note").fill("Typed before the freeze");
  await deafen(app);
  // The press is the first thing that the tab does when it thaws.
  await app.button("Add note").evaluate((button) => {
    document.addEventListener("resume", () => button.click());
  });
  await freeze(app.tab);
  const other = await App.open(phone);
  await other.signOut();
  await other.signIn(SECOND_ENGINEER);
  await other.untilUpToDate();

  await thaw(app.tab);
  await expect(app.title).toHaveText("This job is not on this device");
  expect(await other.storage.read("outbox", name)).toEqual([]);
  expect([...records.audit(ENGINEER), ...records.audit(SECOND_ENGINEER)]).toEqual([]);
});

test("revocation takes the jobs off every tab, and keeps the unsent work", async ({
  app,
  phone,
  server,
  job,
  records,
}) => {
  const other = await App.open(phone);
  phone.link.cut();
  await app.addNote("Found on the lost phone");
  await server.command("user", "revoke", "--email", ENGINEER);
  await app.comeOnline();
  phone.link.restore();
  for (const each of [app, other]) {
    await expectSignedOut(each, { unsent: 1 });
    await expect(each.alerts).toContainText("The office signed this device out");
  }

  await app.signIn(ENGINEER);
  await other.untilUpToDate();
  await expect(app.alerts).toHaveCount(0);
  expect(records.notes(job.id)).toEqual(["Found on the lost phone"]);
});

test("signing in as someone else after an expiry clears the last user's jobs", async ({
  app,
  phone,
  server,
}) => {
  const { name } = await app.storage.user();
  server.sql("DELETE FROM sessions");
  await app.addNote("Still mine");
  await app.banner.getByRole("link", { name: "Sign in to continue" }).click();
  await app.signIn(SECOND_ENGINEER);
  await expect(app.banner).toHaveText("Up to date");
  await app.storage.untilLogIsClear();
  expect(await app.storage.read("packs", name)).toEqual([]);
  expect(await app.storage.read("outbox", name)).toHaveLength(1);
  await app.syncNow();
  await app.untilUpToDate();
  expect(phone.link.exchanges.at(-1).status).not.toBe(401);
});

test("nothing that signs anyone in is ever written to the device's records", async ({
  app,
  phone,
}) => {
  const cookies = await phone.context.cookies();
  expect(cookies).not.toEqual([]);
  phone.link.cut();
  await app.signOut();
  await expectSignedOut(app, { unsent: 0 });
  const stored = JSON.stringify(await app.storage.records());
  expect(stored).toContain("sign-out/");
  for (const secret of [...cookies.map(({ value }) => value), "demo", ENGINEER]) {
    expect(stored).not.toContain(secret);
  }
});
