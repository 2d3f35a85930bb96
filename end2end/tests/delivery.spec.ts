/** Each intent arrives once and in order, whatever the network does. */

import { ENGINEER } from "../support/api.ts";
import { App, SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { carriesIntents, SYNC_PATH } from "../support/exchange.ts";
import { answer, captivePortal, forwardTwice, holdReply, holdRequest } from "../support/faults.ts";

const numbered = (count) => Array.from({ length: count }, (_, at) => `Reading ${at + 1}.`);

test("a duplicated request leaves one record for each intent", async ({
  app,
  phone,
  job,
  records,
}) => {
  const replays = phone.link.intercept(carriesIntents, forwardTwice);
  await app.addPart("Valve", "2");
  await app.addNote("Fitted");
  await app.untilUpToDate();

  expect(replays.count).toBeGreaterThan(0);
  expect(records.audit(ENGINEER).map((row) => row.kind)).toEqual(["add_part", "add_note"]);
  expect(records.job(job.id).timeline).toHaveLength(2);
  await expect(app.total("Valve")).toHaveText("2");
});

test("a transient failure on the fifth intent pauses before the sixth, then resumes in order", async ({
  app,
  phone,
  server,
  job,
  records,
}) => {
  const notes = numbered(6);
  await phone.context.setOffline(true);
  for (const note of notes) await app.addNote(note);
  server.sql(`CREATE TRIGGER fault BEFORE INSERT ON audit WHEN NEW.action LIKE '%Reading 5.%'
              BEGIN SELECT RAISE(ABORT, 'disk trouble'); END`);
  await phone.context.setOffline(false);

  await expect(app.banner).toHaveText("4 of 6 synced, retrying");
  expect(records.notes(job.id)).toEqual(notes.slice(0, 4));
  await expect(app.timeline).toContainText([WAITING, /Waiting to sync · \d+ attempt/, SYNCED]);

  server.sql("DROP TRIGGER fault");
  await app.untilUpToDate();
  expect(records.notes(job.id)).toEqual(notes);
});

test("work done during a failing send keeps its order", async ({ app, phone, job, records }) => {
  const hold = holdRequest();
  phone.link.interceptOnce(carriesIntents, (request) =>
    hold(request, () => answer({ status: 503 })(request)),
  );
  await app.addNote("First");
  await hold.reached;
  await expect(app.banner).toHaveText("Syncing 1 change…");
  await app.addNote("Second");
  hold.release();
  await app.addNote("Third");

  await app.untilUpToDate();
  expect(records.notes(job.id)).toEqual(["First", "Second", "Third"]);
});

test("after one 503 the queue drains with no help", async ({ app, phone, job, records }) => {
  const failure = phone.link.interceptOnce(carriesIntents, answer({ status: 503 }));
  await app.addNote("Unaided");
  await failure.done;

  await expect(app.timeline.first()).toContainText(SYNCED);
  expect(records.notes(job.id)).toEqual(["Unaided"]);
});

test("an edit by the dispatcher while a reply is held shows beside the engineer's", async ({
  app,
  phone,
  office,
  job,
}) => {
  const hold = holdReply();
  phone.link.interceptOnce(carriesIntents, hold);
  await app.addPart("Valve", "1");
  await hold.reached;
  await office.edit(job, "title", "Renamed by the office");
  hold.release();

  await expect(app.title).toHaveText("Renamed by the office");
  await expect(app.jobHeader).toContainText(SYNCED);
  await expect(app.total("Valve")).toHaveText("1");
});

test("a captive portal's 200 is not taken for a receipt", async ({ app, phone, job, records }) => {
  const portal = phone.link.intercept(/./, captivePortal);
  await app.addNote("Behind the portal");
  await expect(app.banner).toHaveText("Offline · 1 change waiting");
  await app.tab.reload();
  await expect(app.timeline.first()).toContainText(/Waiting to sync · \d+ attempt/);

  portal.remove();
  await app.untilUpToDate();
  expect(records.notes(job.id)).toEqual(["Behind the portal"]);
});

test("nothing is sent until a 429's Retry-After has passed", async ({
  app,
  phone,
  job,
  records,
}) => {
  const arrivals = [];
  phone.link.intercept(SYNC_PATH, (request, forward) => {
    if (!carriesIntents(request) && arrivals.length === 0) return forward();
    const tooMany = answer({ status: 429, headers: { "retry-after": "4" } });
    return arrivals.push(performance.now()) === 1 ? tooMany(request) : forward();
  });
  await app.addNote("Patient");
  await expect(app.banner).toContainText("The server is busy");
  await app.syncNow();

  await app.untilUpToDate();
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(4_000);
  expect(records.notes(job.id)).toEqual(["Patient"]);
});

test("an expired sign-in keeps the queue, and signing in resumes it", async ({
  app,
  server,
  job,
  records,
}) => {
  server.sql("UPDATE sessions SET expires_ms = 0");
  await app.addNote("After hours");
  await expect(app.banner).toHaveText("Sign in to continue · 1 change waiting");
  expect(records.notes(job.id)).toEqual([]);

  await app.banner.getByRole("link").click();
  await app.signIn(ENGINEER);
  await app.untilUpToDate();
  expect(records.notes(job.id)).toEqual(["After hours"]);
});

test("an outdated app delivers its work and asks to be updated", async ({
  app,
  phone,
  job,
  records,
}) => {
  phone.link.intercept(SYNC_PATH, async (request, forward) => {
    request.body = Buffer.from(request.body.toString().replace('"wire":1', '"wire":0'));
    request.headers["content-length"] = String(request.body.length);
    request.headers["accept-encoding"] = "identity";
    const reply = await forward();
    return { ...reply, body: Buffer.from(reply.body.toString().replace('"wire":1', '"wire":2')) };
  });
  await app.addNote("From an old build");

  await expect(app.banner).toHaveText("Update the app to get new jobs");
  await expect(app.timeline.first()).toContainText(SYNCED);
  expect(records.notes(job.id)).toEqual(["From an old build"]);
});

for (const [name, errorMs] of [
  ["an hour slow", -3_600_000],
  ["a year fast", 365 * 86_400_000],
  ["a year slow", -365 * 86_400_000],
]) {
  test(`a clock that jumps ${name} changes neither the order nor other devices`, async ({
    app,
    newDevice,
    office,
    job,
    records,
  }) => {
    const other = await App.install(await newDevice(), ENGINEER);
    await other.openJob(job.details.title);
    const setError = (ms) =>
      app.tab.evaluate((ms) => {
        Date.now = () => Math.round(performance.timeOrigin + performance.now()) + ms;
      }, ms);
    await app.addNote("Before");
    await setError(errorMs);
    await app.addNote("During");
    await app.syncNow();
    await expect(app.tab.getByText("This device’s clock is wrong")).toBeVisible();
    await app.tab.goBack();
    await setError(0);
    await app.addNote("After");
    await app.untilUpToDate();
    await office.act(job.id, { add_note: { text: "From the office" } });

    const newestFirst = ["From the office", "After", "During", "Before"];
    await expect(other.timeline).toContainText(newestFirst);
    await expect(app.timeline).toContainText(newestFirst);
    const during = records.audit(ENGINEER)[1];
    expect(Math.abs(during.done_ms - during.synced_ms - errorMs)).toBeLessThan(120_000);
  });
}

test("the list opens while the server accepts connections and never answers", async ({
  app,
  phone,
  job,
  records,
}) => {
  phone.link.hang();
  await app.tab.goto("/");
  await expect(app.row(job.details.title)).toBeVisible();
  await expect(app.banner).toHaveText("Connecting…");
  await app.openJob(job.details.title);
  await app.addNote("Into the void");

  // Only a time-out can end the request that is hanging.
  phone.link.restore();
  await app.untilUpToDate();
  expect(records.notes(job.id)).toEqual(["Into the void"]);
});

test("a change in the office is pushed to an open app", async ({ app, phone, office, job }) => {
  await expect.poll(() => phone.link.openEventStreams).toBe(1);
  await office.edit(job, "access_notes", "The gate code has changed");
  await expect(app.tab.getByText("The gate code has changed")).toBeVisible();
});
