import { ENGINEER } from "../support/api.ts";
import { App, SYNCED } from "../support/app.ts";
import { expect, test } from "../support/day.ts";

/** Playwright's own clock also replaces timers, with ids too large for the app to cancel. */
function obeyStoredClock() {
  const now = Date.now.bind(Date);
  Date.now = () => Number(localStorage.clock ?? now());
  window.Date = new Proxy(Date, {
    construct: (real, values) => Reflect.construct(real, values.length ? values : [Date.now()]),
  });
}

test("time is right across midnight and a clock change, however late it syncs", async ({
  newDevice,
  jobs: [job, other],
  records,
}) => {
  const phone = await newDevice({ context: { timezoneId: "Europe/London" } });
  await App.install(phone, ENGINEER);
  phone.link.cut();
  // Clocks there go back at 02:00 on 25 October 2026.
  await phone.context.addInitScript(obeyStoredClock);
  const app = await App.open(phone);
  const at = (time) => app.tab.evaluate((ms) => (localStorage.clock = ms), Date.parse(time));
  await at("2026-10-24T23:30+01:00");
  await app.tab.goto(`/jobs/${job.id}`);
  const { visit } = app;
  await visit.step("Start travel", "Travelling");
  await at("2026-10-25T00:20+01:00");
  await visit.step("Start work", "In progress");
  await at("2026-10-25T01:40+00:00");
  await visit.step("Pause", "Paused");
  await app.tab.reload();
  await expect(visit.blocks).toContainText([
    /Travel: 50 min.*Sat 24 Oct, 23:30 to Today, 00:20/s,
    /Work: 2 h 20 min.*Today, 00:20 to 01:40/s,
  ]);
  await expect(visit.section("Time")).toContainText("Your day: 2 h 40 min, of which travel 20 min");

  await app.button("Correct time").last().click();
  await app.field("Until").fill("2026-10-24T22:00");
  await app.button("Save time").click();
  await expect(app.alerts).toContainText("the time needs a start and a later end");
  // Of the two 01:50s that night, the one nearer to what was recorded.
  await app.field("Until").fill("2026-10-25T01:50");
  await app.button("Save time").click();
  await expect(visit.blocks.last()).toContainText(/Work: 2 h 30 min.*typed in/s);

  await at("2026-10-25T09:10Z");
  await visit.step("Start work", "In progress");
  await app.tab.goto(`/jobs/${other.id}`);
  await visit.step("Start travel", "Travelling");
  await expect(app.tab.getByText("2 timers are running at once")).toBeVisible();
  await at("2026-10-25T09:25Z");
  await app.button(`Stop timer on ${job.details.title}`).click();
  await expect(app.tab.getByText("2 timers are running at once")).toHaveCount(0);

  await at("2026-10-25T17:00Z");
  phone.link.restore();
  await app.tab.goto(`/jobs/${job.id}`);
  await expect(app.jobHeader).toContainText(SYNCED);
  await expect(visit.blocks.last()).toContainText("Today, 09:10 to 09:25");
  const spans = records.events(job.id, "time").map(({ span }) => [span.start_ms, span.end_ms]);
  expect(spans.flat().map((ms) => new Date(ms).toISOString().slice(8, 16))).toEqual([
    "24T22:30",
    "24T23:20",
    "24T23:20",
    "25T01:50",
    "25T09:10",
    "25T09:25",
  ]);
});
