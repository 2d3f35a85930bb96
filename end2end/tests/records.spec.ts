import { DISPATCHER, ENGINEER } from "../support/api.ts";
import { App, SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { photo } from "../support/photos.ts";

const link = (app, name) => app.tab.getByRole("link", { name, exact: true });

async function fill(app, fields) {
  for (const [label, text] of Object.entries(fields)) await app.field(label).fill(text);
}

async function pickMatch(app, label, text) {
  await app.field(label).fill(text);
  await app.items("Matches").getByRole("button").click();
}

test("a job never opened shows its site's history offline, and assets are put right there", async ({
  phone,
  jobs,
  records,
}) => {
  const job = jobs.find(({ details }) => details.title === "Combi boiler yearly service");
  await App.install(phone, ENGINEER);
  phone.link.cut();
  await phone.restart();
  const app = await App.open(phone, `/jobs/${job.id}`);
  const [card, site] = [app.visit.section("Site"), records.record("site", job.details.customer)];
  await expect(app.tab.getByText(site.properties.hazards)).toBeInViewport();
  const last = app.items("Earlier visits").first();
  await expect(last).toContainText(
    /Winter readiness visit.*Second Engineer.*This asset\s*1 defect/,
  );
  await last.getByText("Winter readiness visit").click();
  await expect(last).toContainText("System pressure, cold: 0.6 bar Below 1 bar");
  await expect(last).toContainText("suspect the vessel");

  await app.button("Correct asset").click();
  await app.field("Serial number").fill("FA-000001");
  await app.button("Save asset").click();
  await expect(app.fact("Serial number")).toHaveText("FA-000001");
  await app.button("Add asset").click();
  await fill(app, { Name: "Spare pump", Location: "Loft" });
  await app.button("Save asset").click();
  await expect(app.fact("Location")).toHaveText("Loft");
  await expect(card).toContainText(WAITING);

  // A job with no site gets one with its first asset.
  const raised = await app.createJob({ Title: "Next door", Customer: "Demo Neighbour" });
  await app.button("Add asset").click();
  await app.field("Name").fill("Old boiler");
  await app.button("Save asset").click();
  await expect(card).toContainText("Demo Neighbour");

  phone.link.restore();
  await app.comeOnline();
  await app.untilUpToDate();
  await expect(card).toContainText(/Demo Neighbour\s*Synced.*Old boiler/s);
  const { assets } = records.record("site", job.details.customer).content.site;
  expect(assets.find(({ id }) => id === job.place.asset).properties.serial).toBe("FA-000001");
  expect(records.job(job.id).place.asset).toBe(assets.at(-1).id);
  expect(records.job(raised).place.site).toBe(records.record("site", "Demo Neighbour").id);
});

test("the office sets up a site, a template and its letterhead, and a visit keeps its version", async ({
  newDevice,
  phone,
  records,
}) => {
  const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
  await desk.go("Records");
  await link(desk, "Letterhead").click();
  await desk.field("Name").fill("Renamed & <Co>");
  await desk.field("Choose logo").setInputFiles(await photo(1, { width: 900, height: 300 }));
  const logo = desk.tab.getByRole("img", { name: "logo" });
  await expect(logo).toHaveJSProperty("naturalWidth", 480);
  await desk.button("Save changes").click();

  await desk.go("Records");
  await link(desk, "New site").click();
  await fill(desk, { Name: "Annexe", Address: "2 Specimen Square", Hazards: "Open pit" });
  await pickMatch(desk, "Customer", "placeholder");
  await desk.button("Create site").click();
  await expect(desk.title).toHaveText("Annexe");

  await desk.go("Records");
  await desk.button("Checklists").click();
  await link(desk, "New checklist template").click();
  await fill(desk, { Name: "Pump check", Label: "Flow" });
  await desk.field("Kind").selectOption("Number");
  await fill(desk, { Unit: "l/s", Minimum: "2,5", Maximum: "1" });
  await desk.button("Create checklist template").click();
  await expect(desk.alerts).toContainText("Item 1, “Flow”. Not saved: a range cannot end below");
  await desk.field("Maximum").fill("4");
  await desk.button("Create checklist template").click();
  await expect(desk.jobHeader).toContainText("Version 1 · 1 item");
  const template = desk.tab.url();

  await desk.go("New job");
  await desk.field("Title").fill("Annexe pump");
  await desk.field("Engineer").selectOption("Demo Engineer");
  await desk.field("Checklist template").selectOption("Pump check");
  await pickMatch(desk, "Site", "annexe");
  await expect(desk.field("Customer")).toHaveValue("Placeholder House");
  await desk.button("Create job").click();
  await expect(desk.jobHeader).toContainText(SYNCED);

  await desk.tab.goto(template);
  await desk.button("Add item").click();
  await desk.field("Label").last().fill("Isolated");
  await desk.button("Move up").last().click();
  await desk.button("Save changes").click();
  await expect(desk.jobHeader).toContainText(`Version 2 · 2 items ${SYNCED}`);
  const { items } = records.record("template", "Pump check").content.template;
  expect(items.map(({ label }) => label)).toEqual(["Isolated", "Flow"]);

  const app = await App.install(phone, ENGINEER);
  await app.go("Account");
  await app.field("Registration number").fill("DEMO-777");
  await app.button("Save").click();
  await app.openJob("Annexe pump");
  await expect(app.tab.getByText("Open pit")).toBeVisible();
  await expect(app.visit.section("Pump check")).toHaveText(
    "Pump checkVersion 1Flow (l/s)2.5 to 4 l/s",
  );
  await app.visit.openReport();
  await expect(app.visit.report).toContainText(/^Renamed & <Co>.*Registration DEMO-777/s);
  await expect(app.visit.report.getByRole("img")).toHaveJSProperty("naturalWidth", 480);
});
