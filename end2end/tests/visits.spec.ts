import { DISPATCHER, SECOND_ENGINEER } from "../support/api.ts";
import { App, SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { photos } from "../support/photos.ts";

test("a checklist reads numbers as typed, marks defects and names what blocks completion", async ({
  app,
  phone,
  job,
  records,
}) => {
  const { visit } = app;
  phone.link.cut();
  await app.button("Add checklist").click();
  await app.button("Lift check").click();
  await app.button("Complete job").click();
  await expect(app.alerts).toContainText(
    "“Barriers and notices out”, “Doors and safety edges”, “Alarm and intercom”, “Brake”, " +
      "“Stopping accuracy”, “Signed log card” need an answer",
  );

  const lift = visit.section("Lift check");
  await lift.getByRole("checkbox").check();
  for (const label of ["Doors and safety edges", "Brake"]) await visit.choose(label, "Pass");
  await visit.choose("Alarm and intercom", "Not applicable");
  await visit.choose("Ropes", "Worn");
  await visit.enter("Advice given", "Order");
  const reading = visit.item("Stopping accuracy");
  for (const typed of ["1,5", "1.5", " 1.50 MM"]) {
    await visit.enter("Stopping accuracy", "0");
    await visit.enter("Stopping accuracy", typed);
    await expect(reading.getByRole("textbox")).toHaveValue("1.5");
  }
  await expect(reading).toContainText(`-10 to 10 mm ${WAITING}`);
  await visit.type("Stopping accuracy", "a bit");
  await expect(app.alerts).toHaveText("“a bit” is not a number, such as 2 or 1.5.");
  await visit.type("Stopping accuracy", "1,500");
  await expect(app.alerts).toHaveText("“1,500” can be read two ways: as 1.5 or as 1500.");
  await app.button("Complete job").click();
  await expect(app.alerts.first()).toContainText("typed for “Stopping accuracy” is not saved");
  await app.button("Use 1500").click();
  await expect(reading).toContainText("Above 10 mm");
  // The Back gesture takes the box away while it has the focus.
  await visit.item("Advice given").getByRole("textbox").fill("Order ropes");
  await app.tab.goBack();
  await app.openJob(job.details.title);

  await app.button("Complete job").click();
  await expect(app.alerts).toContainText("Not saved: “Signed log card” needs an answer");
  await app.field("Photograph: Signed log card").setInputFiles(await photos(1, 1));
  await expect(lift).not.toContainText("to go");

  await app.field("Part").fill("ac-101");
  await app.items("Matches").getByRole("button").click();
  await app.field("Quantity").fill("0,1");
  await app.button("Add part").click();
  await app.button("One more Refrigerant R32, per kg (AC-101)").click();
  await expect(app.total("Refrigerant R32, per kg (AC-101)")).toHaveText("1.1");
  await visit.step("Complete job", "Completed");

  phone.link.restore();
  await app.comeOnline();
  await expect(app.jobHeader).toContainText(SYNCED);
  const { answers } = records.job(job.id).checklists[1];
  expect(answers.toSorted((a, b) => a.item - b.item).map(({ value }) => value)).toEqual([
    "done",
    { verdict: "pass" },
    { verdict: "not_applicable" },
    { verdict: "pass" },
    { number: 1_500_000_000 },
    { text: "Worn" },
    { text: "Order ropes" },
  ]);
  expect(records.events(job.id, "part")[0].part.code).toBe("AC-101");
});

test("a return visit has the earlier history, and two engineers' offline work on it merges", async ({
  app,
  phone,
  newDevice,
  job,
  records,
}) => {
  await app.visit.addPhotos(await photos(1, 1));
  await app.button("Cannot finish today").click();
  await app.button("Parts needed").click();
  await app.field("What happened?").fill("Needs a new fan");
  await app.visit.step("End visit", "Parts needed");
  await app.untilUpToDate();

  const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
  await expect(desk.row(job.details.title)).toContainText(/Parts needed.*Unassigned/s);
  await desk.openJob(job.details.title);
  await desk.button("Add visit").click();
  for (const [at, name] of ["Second Engineer", "Demo Engineer"].entries()) {
    const line = desk.visit.visits.nth(at + 1);
    await line.getByLabel("Engineer").selectOption(name);
    await line.getByRole("button", { name: "Assign" }).click();
    await expect(line).toContainText(`Visit ${at + 2}: ${name}`);
  }
  await desk.untilUpToDate();
  await expect(app.jobHeader).toContainText("To do");

  const secondPhone = await newDevice();
  const second = await App.install(secondPhone, SECOND_ENGINEER);
  await expect.poll(() => second.storage.read("images")).toHaveLength(2);
  for (const device of [phone, secondPhone]) device.link.cut();
  await second.openJob(job.details.title);
  await expect(second.timeline.filter({ hasText: "Needs a new fan" })).toHaveCount(1);
  await expect(second.visit.photos.getByRole("img")).toHaveCount(1);
  for (const [at, engineer] of [app, second].entries()) {
    await engineer.tab.getByRole("checkbox").nth(at).check();
    await engineer.addPart("Fan bolt", "2");
    await engineer.visit.addPhotos(await photos(2 + at, 1));
    await engineer.visit.step("Complete job", "Completed");
  }
  for (const device of [phone, secondPhone]) device.link.restore();
  for (const engineer of [app, second]) await engineer.comeOnline();

  for (const screen of [desk, app, second]) {
    await expect(screen.visit.visits).toContainText(["Parts needed", "Completed", "Completed"]);
    await expect(screen.total("Fan bolt")).toHaveText("4");
    await expect(screen.visit.photos.getByRole("img")).toHaveCount(3);
    await expect(screen.tab.getByRole("checkbox", { checked: true })).toHaveCount(2);
    await expect(screen.jobHeader).toContainText(SYNCED);
  }
  expect(records.job(job.id).timeline.filter(({ stamp }) => stamp.flag)).toEqual([]);
});
