import { Caller, DISPATCHER, ENGINEER, intent, plainJob } from "../support/api.ts";
import { App } from "../support/app.ts";
import { expect, test } from "../support/day.ts";

const LETTERHEAD = "00000000-0000-0000-0000-000000000001";

const link = (app: App, name: string) => app.tab.getByRole("link", { name, exact: true });
const cards = (app: App) => app.tab.getByRole("article");

test("a service made offline raises its job, and its edits merge with a colleague's", async ({
  phone,
  office,
  records,
}) => {
  const desk = await App.install(phone, DISPATCHER);
  await desk.tab.goto("/office/services");
  await link(desk, "New service").click();
  await desk.field("Title").fill("Quarterly flush");
  await desk.button("Create service").click();
  await expect(desk.alerts).toContainText("the site cannot be empty");
  phone.link.cut();
  await desk.field("Site").fill("fable");
  await desk.items("Matches").getByRole("button").click();
  await desk.field("Checklist template").selectOption("Boiler service");
  await desk.field("Engineer").selectOption("Demo Engineer");
  const soon = new Date(Date.now() + 3 * 24 * 3_600_000).toISOString().slice(0, 10);
  await desk.field("First date and time").fill(`${soon}T09:30`);
  await desk.field("Every").fill("3");
  await desk.button("Create service").click();
  await expect(desk.items("Services")).toHaveText([/Every 3 months.*Fable Court.*Waiting/s]);
  phone.link.restore();
  await desk.comeOnline();
  const titles = () => records.openJobs(ENGINEER).map(({ details }) => details.title);
  await expect.poll(titles).toContain("Quarterly flush");

  await desk.items("Services").getByRole("link").click();
  await desk.field("Days ahead to raise").fill("30");
  const id = new URL(desk.tab.url()).searchParams.get("id") ?? "";
  const stored = async () => {
    const reply = await office.get(`/api/v1/records/${id}`);
    return ((await reply.json()) as { content: { service: object } }).content.service;
  };
  const from = await stored();
  await office.act(id, { edit: { service: { swap: { from, to: { ...from, engineer: null } } } } });
  await desk.button("Archive").click();
  await desk.button("Restore").waitFor();
  await desk.button("Save changes").click();
  await expect(desk.items("Services")).toContainText(["Archived"]);
  await expect.poll(stored).toMatchObject({ engineer: null, lead_days: 30 });
});

test("search pages through the server's jobs and leads to a trail", async ({ phone, office }) => {
  const jobs = Array.from({ length: 27 }, (_, n) => plainJob(`R&D 100% rig ${n}`, null));
  await office.create(jobs);
  const desk = await App.install(phone, DISPATCHER);
  await desk.tab.goto("/office/search");
  await desk.field("Words to find").fill("r&d 100%");
  await desk.button("Search").click();
  await expect(cards(desk).filter({ hasText: "R&D" })).toHaveCount(25);
  await expect(desk.tab).toHaveURL(/q=r/);
  await link(desk, "Older jobs").click();
  await expect(cards(desk)).toHaveCount(2);
  await link(desk, "Audit trail").first().click();
  await expect(desk.items("Audit trail")).toHaveText([/Create the job.*Dispatcher.*Synced/s]);
  await cards(desk).getByRole("link").click();
  await expect(desk.title).toContainText("R&D 100% rig");
  await link(desk, "Audit trail").click();
  await expect(desk.title).toHaveText("Audit trail");

  phone.link.cut();
  await link(desk, "Search").click();
  await expect(desk.tab.getByText("This needs a signal.")).toBeVisible();
});

test("the server's refusal is given as its reason, and not as a lost signal", async ({
  phone,
  office,
}) => {
  const desk = await App.install(phone, DISPATCHER);
  const main = desk.tab.getByRole("main");
  await desk.tab.goto(`/office/trail?job=${crypto.randomUUID()}`);
  await expect(main).toContainText("The server has no record of that.");
  await desk.tab.goto("/office/search?cursor=stale");
  await expect(main).toContainText("The request cannot be read: cursor: not one that");

  const swap = { from: "", to: "Mars/Olympus" };
  await office.act(LETTERHEAD, { edit: { property: { property: "time_zone", swap } } });
  await desk.tab.goto("/office/export");
  await desk.button("Export jobs").click();
  await expect(main).toContainText(/Nothing was downloaded. .*time zone is not known.*Olympus/);
});

test("a rejected completion is completed after all, offline, and leaves a colleague's inbox", async ({
  server,
  phone,
  newDevice,
  office,
  records,
}) => {
  const [id = ""] = await office.create([plainJob("Stuck valve", records.userId(ENGINEER))]);
  await office.act(id, { cancel: { reason: "Tenant away" } });
  const steps = ["start_work", "complete"];
  const engineer = await Caller.signIn(server, ENGINEER);
  await engineer.push(steps.map((step, n) => intent(n + 1, { step: { visit: id, step } }, id)));
  const [desk, colleague] = await Promise.all([
    App.install(phone, DISPATCHER),
    App.install(await newDevice({ screen: "desktop" }), DISPATCHER),
  ]);
  for (const app of [desk, colleague]) {
    await app.tab.goto("/inbox");
    await expect(cards(app)).toHaveText([
      /Stuck valve.*Complete the job.*Demo Engineer.*cancelled \(“Tenant away”\)/s,
      /Start work/,
    ]);
  }
  phone.link.cut();
  await desk.button("Complete it after all").click();
  await expect(cards(desk)).toHaveCount(1);
  await desk.button("Leave it").click();
  await expect(cards(desk)).toHaveCount(0);
  phone.link.restore();
  await desk.comeOnline();
  await expect(colleague.tab.getByText("Nothing to look at")).toBeVisible();
  expect(records.job(id)).toMatchObject({ life: "live", visits: [{ status: "completed" }] });

  await colleague.tab.goto(`/office/trail?job=${id}`);
  await expect(colleague.items("Audit trail")).toHaveText([
    /Create the job/,
    /Cancel the job/,
    /Start work.*Rejected/s,
    /Complete the job.*Rejected/s,
    /Complete the job after all, for Demo Engineer/,
    /Leave a rejected change/,
  ]);
});
