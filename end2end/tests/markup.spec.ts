import { Caller, DISPATCHER, plainJob } from "../support/api.ts";
import type { App } from "../support/app.ts";
import { expect, test } from "../support/fixtures.ts";
import { Marks, MARKUP } from "../support/markup.ts";
import { Records } from "../support/records.ts";
import { tour } from "../support/tour.ts";
import { Transfer } from "../support/transfer.ts";

/** What these screens must show, over and above each field being shown somewhere. */
const EXPECTED: Record<string, string> = {
  toast: "job.title person",
  sync: "job.title person",
  "office-report": `job.title job.customer job.address site.name asset.name asset.serial person
    letterhead.name letterhead.address item.label item.unit answer note part.name caption signer`,
  board: "job.title person",
  trail: "job.title",
  cancelled: "reason",
  clash: "mine theirs",
};
const EXPORTED = {
  jobs: "asset.name extra job.access_notes job.address job.customer job.description job.phone job.reference job.title",
  time: "job.customer job.reference job.title person",
  parts: "job.customer job.reference job.title part.code part.name person",
};

test("markup in every text field stays text on every screen, the report and the exports", async ({
  server,
  newDevice,
}) => {
  test.setTimeout(240_000);
  const marks = new Marks();
  const { spell } = marks;
  marks.markDemo(server);
  const [office, records] = [await Caller.signIn(server, DISPATCHER), new Records(server)];
  const imported = plainJob(spell("job.title"), null);
  imported.extras = [[spell("extra.name"), spell("extra")]];
  const [job] = await office.create([imported]);
  const place = { site: records.record("site", spell("site.name", "Placeholder House")).id };
  const first = { start_ms: Date.UTC(2100, 0), minutes: 60 };
  const service = { place, first, every: { months: 1 }, lead_days: 0 };
  await office.createRecords({ service }, [{ name: spell("service.name") }]);
  // Only the start of a version is shown.
  const version = MARKUP.slice(0, 8);
  server.sql(
    "UPDATE devices SET app_version = ?, queue_depth = 0, repairs = 0, reported_ms = 0",
    version,
  );

  const [phone, computer] = await Promise.all([newDevice(), newDevice({ screen: "desktop" })]);
  await Promise.all([marks.watch(phone), marks.watch(computer)]);
  const shown: Record<string, string[]> = {};
  let desk: App;
  const look = async (screen: string, app: App) => {
    desk = app;
    shown[screen] = await marks.on(app.tab);
    if (screen === "jobs") shown.toast = marks.in(await app.alerts.innerText());
    if (screen === "devices") await expect(app.items("Devices")).toContainText([version]);
  };
  await tour(phone, computer, server, look, spell);

  for (const [sheet, fields] of Object.entries(EXPORTED)) {
    const csv = await new Transfer(desk).download(`Export ${sheet}`);
    const cells = [...csv.matchAll(/"((?:[^"]|"")*)"/g)].map(([, it]) => it.replaceAll('""', '"'));
    expect(cells.filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);
    const guarded = cells.filter((cell) => cell.startsWith("'="));
    expect(marks.in(guarded.join("\n")).join(" "), sheet).toBe(fields);
  }

  await desk.go("Records");
  for (const shelf of ["Customers", "Parts", "Checklists"]) {
    await desk.button(shelf).click();
    await desk.items(shelf).getByRole("link").first().click();
    await expect(desk.title).not.toHaveText("Records");
    await look(shelf, desk);
    await desk.go("Records");
  }

  await desk.tab.goto(`/jobs/${job}`);
  await desk.untilUpToDate();
  computer.link.cut();
  await desk.editJob("Customer", spell("mine"));
  await office.edit(records.job(job), "customer", spell("theirs"));
  await office.act(job, { cancel: { reason: spell("reason") } });
  computer.link.restore();
  await desk.comeOnline();
  shown.clash = marks.in(await desk.attention.innerText());
  await look("cancelled", desk);

  expect(marks.elements).toEqual([]);
  const everywhere = Object.values(shown).flat();
  expect.soft([...marks.fields].filter((field) => !everywhere.includes(field))).toEqual([]);
  for (const [screen, fields] of Object.entries(EXPECTED)) {
    expect.soft(shown[screen], screen).toEqual(expect.arrayContaining(fields.split(/\s+/)));
  }

  // The watch does notice when text is taken for markup.
  await desk.title.evaluate((title) => (title.innerHTML = title.textContent));
  await expect.poll(() => marks.elements).not.toEqual([]);
});
