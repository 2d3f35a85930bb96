import { DISPATCHER, ENGINEER, plainJob, SECOND_ENGINEER } from "../support/api.ts";
import { App, SYNCED, WAITING } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { photos, storedPhotos } from "../support/photos.ts";

const MILLIONTHS = 1_000_000;
const PRESSURE = { number: { unit: "bar", min: MILLIONTHS, max: 9 * MILLIONTHS } };
const CHECKLIST = { items: [{ label: "Pressure", kind: PRESSURE, is_required: true }] };

function jobWithReading(title, engineer) {
  return { ...plainJob(title, engineer), checklist: CHECKLIST };
}

async function begin(app, title, n) {
  await app.openJob(title);
  await app.visit.step("Start travel", "Travelling");
  await app.visit.step("Start work", "In progress");
  await app.visit.enter("Pressure", `${n},5`);
  await app.addPart("Seal", `${n}.25`);
}

async function finish(app, n) {
  await app.visit.openReport();
  await app.visit.sign("Customer", `Customer ${n}`);
  await app.button("Complete job").click();
  await expect(app.visit.section("Visits")).toContainText("Completed");
}

/** Checks everything that `begin` and `finish` record, against when each button was pressed. */
function expectEvidence(records, id, n) {
  const job = records.job(id);
  expect(job.checklists[0].answers.map(({ value }) => value)).toEqual([
    { number: (n + 0.5) * MILLIONTHS },
  ]);
  expect(records.events(id, "part").map((it) => it.quantity)).toEqual([(n + 0.25) * MILLIONTHS]);
  const clocks = records.audit(ENGINEER).filter((it) => it.unit_id === id && it.kind === "clock");
  const [left, arrived, finished] = clocks.map((row) => row.done_ms);
  expect(records.events(id, "time").map(({ activity, span }) => [activity, span])).toEqual([
    ["travel", { start_ms: left, end_ms: arrived }],
    ["work", { start_ms: arrived, end_ms: finished }],
  ]);
  const signatures = records.events(id, "signature");
  expect(signatures.map(({ name }) => name)).toEqual([`Customer ${n}`]);
  expect(signatures[0].strokes.flat().length).toBeGreaterThan(5);
}

test("six visits with 60 photos, offline and killed twice, reach the office exactly once", async ({
  office,
  phone,
  records,
}) => {
  test.setTimeout(240_000);
  const titles = [1, 2, 3, 4, 5, 6].map((n) => `Plant room ${n}`);
  const ids = await office.create(titles.map((it) => jobWithReading(it, records.userId(ENGINEER))));
  await App.installDurably(phone, ENGINEER);
  phone.link.cut();
  await phone.restart();

  let app = await App.open(phone);
  for (const [at, title] of titles.entries()) {
    await begin(app, title, at + 1);
    const taken = await photos(10 * at, 10);
    await app.visit.addPhotos(taken.slice(0, 4));
    if (at === 1 || at === 4) app = new App(await phone.revive(`/jobs/${ids[at]}`));
    await expect(app.visit.photos).toHaveCount(4);
    await app.visit.addPhotos(taken.slice(4));
    await finish(app, at + 1);
  }
  await app.go("Jobs");
  for (const title of titles) await expect(app.row(title)).toContainText(WAITING);
  expect(records.audit(ENGINEER)).toEqual([]);

  phone.link.restore();
  await app.comeOnline();
  for (const title of titles)
    await expect(app.row(title)).toContainText(SYNCED, { timeout: 60_000 });
  const images = ids.flatMap((id) => storedPhotos(records, id));
  expect(new Set(images.map((bytes) => bytes.toString("hex"))).size).toBe(60);
  for (const [at, id] of ids.entries()) {
    expectEvidence(records, id, at + 1);
    expect(records.events(id, "photo")).toHaveLength(10);
    expect(records.images(id).size).toBe(20);
    expect(records.job(id).visits[0].status).toBe("completed");
  }
  const audit = records.audit(ENGINEER);
  // Each visit: 3 steps, 3 timer changes, a reading, a part, a signature and 10 photos twice.
  expect(audit.map((row) => row.rejection)).toEqual(Array(6 * 29).fill(null));
});

const MOVES = {
  reassigned: {
    move: (office, job, records) => office.reassign(job, records.userId(SECOND_ENGINEER)),
    reason: "it was reassigned to Second Engineer",
  },
  cancelled: {
    move: (office, job) => office.act(job.id, { cancel: { reason: "Double booked" } }),
    reason: "it was cancelled (“Double booked”)",
  },
};

for (const [flag, { move, reason }] of Object.entries(MOVES)) {
  test(`a job ${flag} during an offline visit refuses the completion and keeps all evidence`, async ({
    office,
    phone,
    newDevice,
    records,
  }) => {
    const [id] = await office.create([jobWithReading("Plant room", records.userId(ENGINEER))]);
    const app = await App.install(phone, ENGINEER);
    phone.link.cut();
    await begin(app, "Plant room", 1);
    await app.visit.addPhotos(await photos(0, 2));
    await finish(app, 1);
    await move(office, records.job(id), records);

    phone.link.restore();
    await app.comeOnline();
    await expect(app.alerts).toContainText("Plant room");
    await app.go("Sync");
    await expect(app.attention).toContainText(`Could not complete the job: ${reason}`);
    await expect(app.queue).toHaveCount(0);

    expectEvidence(records, id, 1);
    expect(storedPhotos(records, id)).toHaveLength(2);
    const { timeline, checklists, visits } = records.job(id);
    const own = [...timeline, ...checklists[0].answers].filter(
      ({ stamp }) => stamp.by === records.userId(ENGINEER),
    );
    expect(own.map(({ stamp }) => stamp.flag)).toEqual(Array(7).fill(flag));
    expect(visits[0].status).toBe("scheduled");

    const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
    await desk.button("Show flagged jobs").click();
    await desk.rows.click();
    const words = `Arrived after the job was ${flag}`;
    await expect(desk.visit.item("Pressure")).toContainText(words);
    await expect(desk.visit.blocks).toContainText([words, words]);
    await expect(desk.visit.photos).toContainText([words, words]);
    await expect(desk.visit.photos.getByRole("img")).toHaveCount(2);
    await desk.visit.openReport();
    await expect(desk.visit.section("Visits")).toContainText("Demo Engineer");
  });
}
