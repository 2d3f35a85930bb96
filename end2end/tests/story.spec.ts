import { DISPATCHER, ENGINEER } from "../support/api.ts";
import { App, SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";

const TITLES = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot"].map(
  (n) => `Basement ${n}`,
);
const FOURTH = TITLES[3];

test.use({ chromium: "whole" });

test("six jobs are finished in a basement, the phone dies, and the reassigned one comes back by name", async ({
  newDevice,
  phone,
  records,
}) => {
  const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
  const ids = [];
  for (const Title of TITLES) ids.push(await desk.createJob({ Title }, "Demo Engineer"));
  await desk.untilUpToDate();

  let app = await App.installDurably(phone, ENGINEER);
  phone.link.cut();
  await phone.context.setOffline(true);
  for (const title of TITLES) await app.complete(title);
  await phone.kill();

  await desk.openJob(FOURTH);
  await desk.assign("Second Engineer");
  await desk.untilUpToDate();

  await phone.launch();
  app = await App.open(phone);
  for (const title of TITLES) await expect(app.row(title)).toContainText(WAITING);
  await expect(app.banner).toHaveText("Offline · 6 changes waiting");
  expect(records.audit(ENGINEER)).toEqual([]);

  phone.link.restore();
  await expect(app.alerts).toContainText(FOURTH, { timeout: 30_000 });
  await expect(app.alerts).toContainText(
    "Could not complete the job: it was reassigned to Second Engineer, so it stayed open.",
  );
  for (const title of TITLES.filter((title) => title !== FOURTH)) {
    await expect(app.row(title)).toContainText(SYNCED);
  }
  await expect(app.row(FOURTH)).toHaveCount(0);

  await app.alerts.getByRole("link", { name: "Review job" }).click();
  await expect(app.tab).toHaveURL(`/jobs/${ids[3]}`);
  await expect(app.title).toHaveText(FOURTH);
  await expect(app.attention).toContainText("reassigned to Second Engineer");
  await expect(app.alerts).toHaveCount(0);

  const audit = records.audit(ENGINEER);
  expect(audit.map((row) => [row.unit_id, row.kind, row.rejection === null])).toEqual(
    ids.map((id, at) => [id, "complete", at !== 3]),
  );
  expect(audit.every((row) => row.done_ms < row.synced_ms)).toBe(true);
  await desk.go("Jobs");
  for (const title of TITLES) {
    await expect(desk.row(title)).toContainText(title === FOURTH ? "To do" : "Completed");
  }
});
