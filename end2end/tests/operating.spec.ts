/** What users see of the operator's settings. Each device's link is another origin than the server's. */

import { DISPATCHER, ENGINEER, SECOND_ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { noSignal } from "../support/faults.ts";
import { IMAGE_PATH, photos, storedPhotos } from "../support/photos.ts";

async function makePublic(server) {
  server.flags = ["--public-origin", server.origin];
  await server.restart();
}

const notice = (app) => app.tab.getByRole("status").filter({ hasText: "Jobsheet has moved to" });

test("another origin delivers its queue and its photos, then sends the user on", async ({
  app,
  phone,
  server,
  job,
  records,
}) => {
  phone.link.cut();
  await app.addNote("Queued at the old address");
  await app.visit.addPhotos(await photos(1, 1));
  await makePublic(server);
  const uploads = phone.link.intercept(IMAGE_PATH, noSignal);
  phone.link.restore();
  await app.tab.reload();
  await expect(notice(app)).toContainText("Carry on here until it has sent 1 change.");
  expect(records.notes(job.id)).toEqual(["Queued at the old address"]);

  uploads.remove();
  await app.comeOnline();
  await expect(app.tab).toHaveURL(`${server.origin}/jobs/${job.id}`);
  expect(storedPhotos(records, job.id)).toHaveLength(1);
  await app.signIn(ENGINEER);
  await expect(app.timeline.filter({ hasText: "Queued at the old address" })).toHaveCount(1);
  await expect(notice(app)).toHaveCount(0);

  const visitor = await phone.openTab("/join#token");
  await expect(visitor).toHaveURL(`${server.origin}/join#token`);
});

test("a rejection, a draft and another user's work each keep the app where it is", async ({
  app,
  phone,
  server,
  office,
  job,
  jobs,
  records,
}) => {
  phone.link.cut();
  await app.button("Complete job").click();
  await app.openJob(jobs[1].details.title);
  await app.field("Note").fill("Half typed");
  await office.reassign(job, null);
  await app.signOut("Keep and sign out");
  await expect(app.button("Sign in")).toBeVisible();
  await makePublic(server);
  phone.link.restore();
  await app.tab.goto("/");
  await expect(notice(app)).toContainText("Someone left 2 unsent changes at this address.");
  await app.signIn(SECOND_ENGINEER);
  await app.untilUpToDate();
  await app.go("Sync");
  await expect(notice(app)).toContainText("Someone left 2 unsent changes at this address.");
  await app.signOut();

  await app.signIn(ENGINEER);
  await expect(notice(app)).toContainText("First deal with 1 rejected change");
  await app.go("Sync");
  await app.button("Dismiss").click();
  await expect(notice(app)).toContainText("You have 1 unfinished form here");
  await notice(app).getByRole("link", { name: jobs[1].details.title }).click();
  await app.button("Add note").click();
  // The user is at work on this screen, so the app waits for them to leave it.
  await expect(notice(app)).toContainText("Nothing is left to send from here.");
  expect(records.notes(jobs[1].id)).toEqual(["Half typed"]);
  await app.go("Sync");
  await expect(app.tab).toHaveURL(`${server.origin}/sync`);
});

test("a sign-in that has ended keeps the app where it is until it has synced again", async ({
  app,
  phone,
  server,
}) => {
  await app.untilUpToDate();
  phone.link.cut();
  server.sql("UPDATE sessions SET is_ended = TRUE");
  await makePublic(server);
  phone.link.restore();
  await app.tab.reload();
  await expect(notice(app)).toContainText("Sign in here once more first");
  await expect(notice(app).getByRole("link")).toHaveCount(0);
});

test("a visitor with nothing stored goes at once", async ({ phone, server }) => {
  await makePublic(server);
  const app = await App.open(phone, "/records?kind=site");
  await expect(app.tab).toHaveURL(`${server.origin}/records?kind=site`);
  await expect(app.button("Sign in")).toBeVisible();
});

test("the trail of a job that retention has trimmed says so", async ({
  phone,
  server,
  office,
  job,
}) => {
  await office.act(job.id, { cancel: { reason: "Long ago" } });
  server.sql("UPDATE jobs SET retire_ms = 1 WHERE id = ?", job.id);
  await server.restart();
  await expect.poll(() => server.sql("SELECT id FROM jobs WHERE retire_ms = 1")).toEqual([]);
  for (let day = 1; day <= 32; day++)
    server.sql("INSERT INTO days SELECT ?, version FROM firm", day);
  server.flags = ["--retain-days", "30"];
  await server.restart();
  await expect.poll(() => server.sql("SELECT * FROM tombstones")).not.toEqual([]);

  const app = await App.open(phone, `/office/trail?job=${job.id}`);
  await app.signIn(DISPATCHER);
  await expect(app.tab.getByText("too old to have been kept")).toBeVisible();
  await expect(app.items("Audit trail")).toHaveCount(1);
});
