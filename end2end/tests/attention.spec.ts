/** What comes back to the user, and what they can do about it. */

import { readFile } from "node:fs/promises";
import { DISPATCHER, ENGINEER, SECOND_ENGINEER } from "../support/api.ts";
import { App, NEEDS_ATTENTION, SYNCED } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { carriesIntents, syncRequest } from "../support/exchange.ts";
import { answer } from "../support/faults.ts";

/** Runs `work` with no signal, then reconnects. */
async function offline(phone, work) {
  await phone.context.setOffline(true);
  phone.link.cut();
  await work();
  phone.link.restore();
  await phone.context.setOffline(false);
}

test("knock-on rejections are grouped, evidence is flagged, and a retry can succeed", async ({
  app,
  phone,
  newDevice,
  office,
  job,
  records,
}) => {
  await offline(phone, async () => {
    await app.button("Start work").click();
    await app.addNote("Seal replaced");
    await app.button("Complete job").click();
    await expect(app.jobHeader).toContainText("Completed");
    await office.reassign(job, records.userId(SECOND_ENGINEER));
  });
  await expect(app.alerts).toContainText("Could not start work");
  await expect(app.alerts).toContainText("That also stopped 1 later change.");

  const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
  await desk.button("Show flagged jobs").click();
  await desk.rows.click();
  await expect(desk.timeline.first()).toContainText("Seal replaced");
  await expect(desk.timeline.first()).toContainText("Arrived after the job was reassigned");
  await desk.assign("Demo Engineer");
  await desk.untilUpToDate();

  // The toast lasts until it is answered, and the item until it is dealt with.
  await app.tab.reload();
  await app.alerts.getByRole("button", { name: "Close" }).click();
  await expect(app.alerts).toHaveCount(0);
  await app.tab.goto("/sync");
  await expect(app.attention).toContainText("Could not complete the job");
  await app.button("Retry").click();
  await app.untilUpToDate();
  await expect(desk.jobHeader).toContainText("Completed");
  expect(records.notes(job.id)).toEqual(["Seal replaced"]);
});

test("a cancelled job's completion comes back with the reason, to copy and dismiss", async ({
  app,
  phone,
  office,
  job,
}) => {
  await offline(phone, async () => {
    await app.complete(job.details.title);
    await office.act(job.id, { cancel: { reason: "Customer away" } });
  });
  await expect(app.jobHeader).toContainText(NEEDS_ATTENTION);
  await app.button("Retry").click();
  await expect(app.alerts.first()).toContainText("Not saved: it was cancelled");
  await app.alerts.first().getByRole("button", { name: "Close" }).click();

  await phone.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.button("Copy").click();
  await expect(app.button("Copied")).toBeVisible();
  expect(await app.tab.evaluate(() => navigator.clipboard.readText())).toBe(
    `${job.details.title}\nCould not complete the job: it was cancelled (“Customer away”).`,
  );
  await app.button("Dismiss").click();
  await expect(app.jobHeader).toContainText(SYNCED);
  await expect(app.alerts).toHaveCount(0);
});

test("edits merge by field, and a clash shows both values for the user to pick", async ({
  app,
  phone,
  office,
  job,
  records,
}) => {
  await offline(phone, async () => {
    await app.editJob("Phone", "07700 900001");
    await app.editJob("Access notes", "Side door");
    await office.edit(job, "phone", "07700 900002");
    await office.edit(job, "customer", "Renamed Ltd");
  });
  await expect(app.attention).toContainText("You wrote07700 900001");
  await expect(app.attention).toContainText("They wrote07700 900002");
  await app.button("Use mine").click();

  await app.untilUpToDate();
  expect(records.job(job.id).details).toMatchObject({
    phone: "07700 900001",
    access_notes: "Side door",
    customer: "Renamed Ltd",
  });
});

test("a change that arrives while a form is open is never overwritten unseen", async ({
  app,
  office,
  job,
  records,
}) => {
  await app.tab.getByRole("link", { name: "Edit job" }).click();
  await app.field("Phone").fill("07700 900001");
  await office.edit(job, "phone", "07700 900002");
  await office.edit(job, "customer", "Renamed Ltd");
  await expect(app.field("Customer")).toHaveValue("Renamed Ltd");
  await app.button("Save changes").click();
  await expect(app.alerts).toContainText("meanwhile the phone was changed to “07700 900002”");

  await app.button("Save changes").click();
  await expect.poll(() => records.job(job.id).details.phone).toBe("07700 900001");
});

test("a note half typed when its job is taken away can still be sent", async ({
  app,
  office,
  job,
  records,
}) => {
  await app.field("Note").fill("Found a crack");
  await office.reassign(job, null);
  await expect(app.title).toHaveText("This job is not on this device");
  await app.button("Add note").click();
  await expect.poll(() => records.notes(job.id)).toEqual(["Found a crack"]);
});

test("an entry that never fits is named, can be downloaded and withdrawn, and blocks no other job", async ({
  app,
  phone,
  jobs,
  records,
}) => {
  const isBulky = (request) => JSON.stringify(syncRequest(request) ?? "").includes("Bulky");
  phone.link.intercept(isBulky, answer({ status: 413 }));
  await app.addNote("Bulky");
  await app.complete(jobs[1].details.title);
  await expect(app.jobHeader).toContainText(SYNCED);

  await app.go("Sync");
  await expect(app.queue).toContainText([/Add the note “Bulky”.*too large.*Needs attention/s]);
  const downloading = app.tab.waitForEvent("download");
  await app.button("Download unsent work").click();
  const file = JSON.parse(await readFile(await (await downloading).path(), "utf8"));
  expect(file.waiting).toMatchObject([
    { title: jobs[0].details.title, intent: { action: { add_note: { text: "Bulky" } } } },
  ]);

  await app.button("Stop sending").click();
  await expect(app.attention).toContainText("You wroteBulky");
  expect(records.audit(ENGINEER).map((row) => row.kind)).toEqual(["complete", "withdrawal"]);
});

test("an entry that was set aside is tried again each minute, however busy the app is", async ({
  phone,
  office,
  job,
  records,
}) => {
  await phone.context.clock.install();
  const app = await App.install(phone, ENGINEER);
  await app.openJob(job.details.title);
  const refusing = phone.link.intercept(carriesIntents, answer({ status: 413 }));
  await app.addNote("Held up");
  await expect(app.jobHeader).toContainText(NEEDS_ATTENTION);
  refusing.remove();

  for (const text of ["Busy", "Still busy"]) {
    await office.act(job.id, { add_note: { text } });
    await expect(app.timeline).toContainText([text]);
    await expect(app.banner).toHaveText(/to review|Up to date/);
    await phone.context.clock.fastForward(31_000);
  }
  await expect.poll(() => records.notes(job.id)).toContain("Held up");
});
