import { extractImages, extractText, getDocumentProxy } from "unpdf";
import { DISPATCHER, ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { photos } from "../support/photos.ts";

const BOILER = "Combi boiler yearly service";
const NOTE = "Заменён клапан. Ελέγχθηκε. <i>Done</i>";

test("the report is made offline, prints whole, and is the same in the office", async ({
  phone,
  newDevice,
  office,
  jobs,
  records,
}) => {
  const job = jobs.find(({ details }) => details.title === BOILER);
  await office.act(job.id, { add_note: { text: "Slow to pay" } });
  await App.install(phone, ENGINEER);
  phone.link.cut();
  await phone.restart();
  const app = await App.open(phone, `/jobs/${job.id}`);
  const { visit } = app;
  await visit.step("Start work", "In progress");
  await visit.enter("Inlet working pressure", "25");
  await visit.choose("Flue and seals", "Fail");
  await app.addPart("Gas valve", "1");
  await app.addNote(NOTE);
  await visit.addPhotos(await photos(1, 3));
  await visit.step("Pause", "Paused");
  await visit.openReport();
  await visit.sign("Customer", "ليلى Ω");
  await visit.sign("Engineer");
  await expect(visit.section("Defects").getByRole("row")).toHaveText([
    "CheckFound",
    "Flue and seals Failed",
    "Inlet working pressure 25 mbar: Above 23 mbar",
  ]);
  await expect(visit.report).not.toContainText("Slow to pay");

  await expect(app.button("Print or save PDF")).toBeEnabled();
  const pdf = await getDocumentProxy(new Uint8Array(await app.tab.pdf({ format: "A4" })));
  const printed = (await extractText(pdf, { mergePages: true })).text.replace(/\s+/g, " ");
  const site = records.record("site", job.details.customer);
  const asset = site.content.site.assets.find(({ id }) => id === job.place.asset);
  for (const text of [
    "Exampleton Heating, Cooling & Lifts",
    "Demo Engineer Registration DEMO-000001",
    job.details.address,
    asset.properties.serial,
    "Boiler service (version 1)",
    "Gas valve 1",
    "Work, Demo Engineer",
    NOTE,
    "Engineer: Demo Engineer",
  ]) {
    expect(printed).toContain(text);
  }
  expect(printed.normalize("NFKC")).toMatch(/[لىي]{4}/);
  expect(printed).not.toMatch(/Back to the job|Customer signs|Sync/);
  const pages = Array.from({ length: pdf.numPages }, (_, at) => extractImages(pdf, at + 1));
  // The logo and the photos.
  expect((await Promise.all(pages)).flat()).toHaveLength(4);

  phone.link.restore();
  await app.comeOnline();
  await app.untilUpToDate();
  const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
  await desk.tab.goto(`/jobs/${job.id}/report`);
  await expect(desk.visit.section("Photos").getByRole("img")).toHaveCount(3);
  expect(await desk.visit.report.textContent()).toBe(await visit.report.textContent());
});

test("a change after signing is shown as such, and completing is not one", async ({
  app,
  phone,
  records,
  job,
}) => {
  const { visit } = app;
  phone.link.cut();
  await visit.step("Start work", "In progress");
  await app.addNote("No charge");
  await app.addPart("Seal", "1");
  await visit.openReport();
  await app.button("Customer signs").click();
  await app.field("Name").fill("Demo Customer");
  await app.button("Save signature").click();
  await expect(app.alerts).toHaveText("Not saved: the signature cannot be empty.");
  await visit.draw(true);
  await app.button("Save signature").click();
  await app.button("Complete job").click();
  await expect(visit.section("Visits")).toContainText("Completed");
  await expect(visit.section("Signatures")).toContainText("Nothing has changed since signing.");

  await visit.closeReport();
  await app.button("Edit note").click();
  await app.field("New text").fill("Chargeable");
  await app.button("Save").click();
  await app.addPart("Pump", "1");
  phone.link.restore();
  await app.comeOnline();
  await app.untilUpToDate();
  await visit.openReport();
  await expect(visit.section("Notes")).toContainText("Chargeable After the customer signed");
  await expect(visit.section("Parts").getByRole("row")).toHaveText([
    "PartQuantity",
    "Seal1",
    "Pump1 After the customer signed",
  ]);
  await expect(visit.section("Signatures")).toContainText(
    "Changed after signing: 2 lines added or changed, 1 signed line no longer as signed.",
  );
  // The edit did not fold into the note that was signed for.
  const kinds = records.audit(ENGINEER).map(({ kind }) => kind);
  expect(kinds.filter((kind) => /note|sign/.test(kind))).toEqual(["add_note", "sign", "edit_note"]);

  await visit.sign("Customer", "Demo Customer");
  await expect(visit.report).not.toContainText("After the customer signed");
  await expect.poll(() => records.events(job.id, "signature")).toHaveLength(2);
});
