/** The screens, in an ordinary day's use. */

import { DISPATCHER, ENGINEER, plainJob, SECOND_ENGINEER } from "../support/api.ts";
import { App, SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";

test("a whole visit is recorded offline, each entry with its own badge", async ({
  app,
  phone,
  job,
  records,
}) => {
  phone.link.cut();
  for (const step of ["Start travel", "Start work", "Pause", "Start work"]) {
    const before = await app.timeline.count();
    await app.button(step).click();
    await expect(app.timeline).toHaveCount(before + 1);
  }
  const item = app.tab.getByRole("checkbox").first();
  for (const isDone of [true, false, true]) await item.setChecked(isDone);
  await app.addPart("Copper pipe", "1,5");
  await app.addPart("copper pipe", "");
  await app.button("One fewer Copper pipe").click();
  await expect(app.total("Copper pipe")).toHaveText("1.5");
  await app.addNote("Wrong job");
  await app.button("Delete").click();
  await app.button("Yes, delete it").click();
  await app.addNote("Leek fixed");
  await app.button("Edit note").click();
  await app.field("New text").fill("Leak fixed");
  await app.button("Save").click();
  await app.button("Complete job").click();
  await expect(app.timeline.filter({ hasText: WAITING })).toHaveCount(9);

  phone.link.restore();
  await app.syncNow();
  await app.untilUpToDate();
  const sent = records.audit(ENGINEER).map((row) => row.kind);
  expect(sent.join(" ")).toBe(
    "clock start_travel clock start_work clock pause clock start_work " +
      "answer add_part add_part add_part add_note clock complete",
  );
  expect(records.notes(job.id)).toEqual(["Leak fixed"]);

  await app.openJob(job.details.title);
  await expect(item).toBeChecked();
  await app.button("Reopen job").click();
  await expect.poll(() => records.job(job.id).visits[0].status).toBe("scheduled");
});

test("the job page links to directions and to a call", async ({ app, office, job, records }) => {
  await office.edit(job, "address", "1 High St & Yard #2");
  await office.edit(job, "phone", "+44 (0)7700 900123 ext. 4");
  await expect(app.tab.getByRole("link", { name: "Directions" })).toHaveAttribute(
    "href",
    /destination=1%20High%20St%20%26%20Yard%20%232$/,
  );
  await expect(app.tab.getByRole("link", { name: /Call$/ })).toHaveAttribute(
    "href",
    "tel:+447700900123",
  );
  await office.edit(records.job(job.id), "phone", "Desk 01632/960001 / 07700 900123");
  await expect(app.tab.getByRole("link", { name: /Call$/ })).toHaveAttribute(
    "href",
    "tel:01632960001",
  );
});

test("an engineer raises a job on site, and a mistake deleted unsent is never sent", async ({
  app,
  phone,
  records,
}) => {
  phone.link.cut();
  await expect(app.banner).toHaveText("Offline");
  await app.createJob({ Title: "Raised by mistake" });
  await app.addNote("Oops");
  await app.button("Delete job").click();
  await app.button("Yes, delete it").click();
  await expect(app.title).toHaveText("Jobs");
  const id = await app.createJob({ Title: "Dripping tap", Checklist: "Isolate\n\n  Repair " });
  await expect(app.tab.getByRole("checkbox")).toHaveCount(2);
  await app.editJob("Customer", "Next door");

  phone.link.restore();
  await app.syncNow();
  await app.untilUpToDate();
  expect(records.audit(ENGINEER).map((row) => row.kind)).toEqual(["create_job"]);
  expect(records.job(id).details.customer).toBe("Next door");
  expect(records.job(id).visits[0].engineer).toBe(records.userId(ENGINEER));
});

test("the dispatcher plans through the outbox, online or not", async ({
  app,
  newDevice,
  job,
  records,
}) => {
  const computer = await newDevice({ screen: "desktop" });
  const desk = await App.install(computer, DISPATCHER);
  computer.link.cut();
  await desk.openJob(job.details.title);
  await desk.editJob("Duration (minutes)", "90");
  await desk.button("Cancel job").click();
  await desk.field("Reason").fill("Site closed");
  await desk.button("Yes, cancel it").click();
  await expect(desk.jobHeader).toContainText(WAITING);
  const id = await desk.createJob({ Title: "Survey", Start: "" });
  await desk.assign("Second Engineer");

  computer.link.restore();
  await desk.syncNow();
  await expect(app.tab.getByText("This job was cancelled: Site closed")).toBeVisible();
  await expect(app.jobHeader).toContainText("1 h 30 min");
  expect(records.job(id).visits).toMatchObject([
    { engineer: records.userId(SECOND_ENGINEER), schedule: null },
  ]);

  await desk.go("Jobs");
  await desk.field("Whose jobs").selectOption("Second Engineer");
  await expect(desk.row("Survey")).toContainText(SYNCED);
  await expect(desk.row(job.details.title)).toHaveCount(0);
});

test("half-typed text survives a reload, and is gone once saved", async ({ app }) => {
  const drafts = async () => JSON.stringify(await app.storage.read("drafts"));
  await app.field("Note").pressSequentially("Half a thou");
  await expect.poll(drafts).toContain("Half a thou");
  await app.tab.reload();
  await expect(app.field("Note")).toHaveValue("Half a thou");
  await app.addNote("Half a thought");
  await app.go("New job");
  await app.field("Title").fill("Unfinished");
  await expect.poll(drafts).toContain("Unfinished");
  await app.tab.reload();
  await expect(app.field("Title")).toHaveValue("Unfinished");
  await app.tab.goBack();
  await expect(app.timeline.first()).toContainText("Half a thought");
  await expect(app.field("Note")).toBeEmpty();
});

test("bad input is refused by name when saving, and stays in its box", async ({ app, records }) => {
  const tooLong = "é".repeat(10_001);
  await app.field("Note").fill(tooLong);
  await app.button("Add note").click();
  await expect(app.alerts).toHaveText("Not saved: a note is over the limit of 10000 characters.");
  await expect(app.field("Note")).toHaveValue(tooLong);
  await app.addNote(tooLong.slice(1));

  await app.field("Part").fill("Cable");
  await app.field("Quantity").fill("1,500");
  await app.button("Add part").click();
  await expect(app.alerts).toContainText("“1,500” can be read two ways");

  await app.go("New job");
  await app.button("Create job").click();
  await expect(app.alerts).toHaveText("Not saved: the title field cannot be empty.");
  await app.field("Title").fill("Timed");
  await app.field("Duration (minutes)").fill("an hour");
  await app.button("Create job").click();
  await expect(app.alerts).toContainText("the duration must be a whole number of minutes");
  await app.untilUpToDate();
  expect(records.audit(ENGINEER)).toHaveLength(1);
});

test("markup stays text, and nothing scrolls sideways at 360 px", async ({ app, phone }) => {
  await app.tab.setViewportSize({ width: 360, height: 740 });
  const text = `<img src=x onerror=alert(1)>${"W".repeat(100)}`;
  const expectTame = async () => {
    await expect(app.tab.getByText(text.slice(0, 40)).first()).toBeVisible();
    await expect(app.tab.getByRole("main").locator("img")).toHaveCount(0);
    expect(await app.tab.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  };
  phone.link.cut();
  const labels = ["Title", "Description", "Checklist", "Customer", "Address", "Access notes"];
  await app.createJob(Object.fromEntries(labels.map((label) => [label, text])));
  await app.addNote(text);
  await app.addPart(text, "1");
  await expectTame();
  for (const section of ["Jobs", "Sync"]) {
    await app.go(section);
    await expectTame();
  }
});

test("a long way of writing the time does not run into the title", async ({ newDevice }) => {
  const app = await App.install(await newDevice({ context: { locale: "es-MX" } }), ENGINEER);
  const row = app.rows.filter({ hasText: "10:00 a" }).first();
  const [time, title] = [row.locator(".job-when strong"), row.locator(".job-title")];
  const end = await time.evaluate((it) => it.getBoundingClientRect().left + it.scrollWidth);
  expect(end).toBeLessThan((await title.boundingBox()).x);
});

test("10,000 jobs are searched, filtered and scrolled offline, with few rows drawn", async ({
  app,
  phone,
  office,
  job,
  records,
}) => {
  const [engineer, laterMs] = [records.userId(ENGINEER), Date.now() + 20 * 86_400_000];
  await office.create(
    Array.from({ length: 10_000 }, (_, n) =>
      plainJob(`Bulk <${n}>`, engineer, laterMs + n * 60_000),
    ),
  );
  await app.go("Jobs");
  await expect(app.button(/^Upcoming/)).toHaveText(/^Upcoming 100\d\d$/, { timeout: 30_000 });
  phone.link.cut();
  await app.tab.reload();

  await app.button(/^Upcoming/).click();
  await expect(app.row("Bulk <0>")).toBeVisible();
  // With no scroll to prompt it, rows fill a taller screen, and the room that a panel gives up.
  const setGap = (gap: string) =>
    app.tab.locator(".toolbar").evaluate((it, gap) => (it.style.marginBottom = gap), gap);
  await setGap("3000px");
  await app.tab.setViewportSize({ width: 390, height: 2_400 });
  await expect(app.rows.nth(20)).toBeAttached();
  await setGap("");
  await expect(app.rows.nth(19)).toBeInViewport();
  await expect(app.rows.last()).not.toBeInViewport();
  await app.tab.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await expect(app.row("Bulk <9999>")).toBeInViewport();
  expect(await app.rows.count()).toBeLessThan(50);

  const search = app.field("Search jobs");
  await search.fill("<7777> BULK");
  await expect(app.rows).toHaveText([/Bulk <7777>/]);
  await search.fill(job.details.phone.replace(" ", ""));
  await expect(app.row(job.details.title)).toBeVisible();
  await search.fill("no such words");
  await expect(app.tab.getByText("No jobs match")).toBeVisible();

  await search.fill("");
  await app.button(/^Today/).click();
  await app.complete(job.details.title);
  await app.go("Jobs");
  await app.button(/^Done/).click();
  await app.field("Filter").selectOption("Unsent");
  await expect(app.rows).toContainText([job.details.title]);
  await expect(app.rows).toHaveAttribute("href", `/jobs/${job.id}`);
});
