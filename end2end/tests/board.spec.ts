import { Caller, DISPATCHER, ENGINEER, plainJob, SECOND_ENGINEER } from "../support/api.ts";
import { App, WAITING } from "../support/app.ts";
import { Board } from "../support/board.ts";
import { expect, test } from "../support/day.ts";

const [FIRST, SECOND] = ["Demo Engineer", "Second Engineer"];
const DATE = "2030-06-12";
const DESK = { screen: "desktop", context: { timezoneId: "UTC" } } as const;

const at = (time: string, date = DATE): number => Date.parse(`${date}T${time}Z`);

test("visits are planned offline by dragging and by keys, and then sync", async ({
  newDevice,
  office,
  records,
}) => {
  const [first, second] = [records.userId(ENGINEER), records.userId(SECOND_ENGINEER)];
  const ids = await office.create([
    plainJob("Pump", first, at("09:10")),
    { ...plainJob("Valve", null), schedule: null },
    { ...plainJob("Fan", null), schedule: null },
  ]);
  const computer = await newDevice(DESK);
  const desk = await App.install(computer, DISPATCHER);
  computer.link.cut();
  const board = await Board.open(desk);
  await desk.field("Date").fill(DATE);

  await board.drag(board.card(FIRST, "Pump"), SECOND);
  await expect(board.card(SECOND, "Pump")).toContainText(WAITING);
  await expect(board.card(SECOND, "Pump")).not.toContainText("Overlaps");
  await board.drag(board.card("Unassigned", "Valve"), SECOND, "10:00");
  await expect(board.cards(SECOND)).toContainText([/09:10.*Overlaps/s, /10:00.*Overlaps/s]);

  await board.moveButton(SECOND, "Valve").focus();
  await board.press("ArrowUp", "ArrowLeft");
  await expect(board.status).toContainText(/Valve: Demo Engineer.*09:45/);
  await board.press("Escape");
  await expect(board.moveButton(SECOND, "Valve")).toBeFocused();
  await board.press("ArrowRight", "Enter");
  await expect(board.card(SECOND, "Valve")).toContainText("10:15");
  await expect(desk.tab.getByText("Overlaps")).toHaveCount(0);

  await desk.button("Week").click();
  await board.moveButton("Unassigned", "Fan").focus();
  await board.press("ArrowDown", "ArrowRight", "Enter");
  await expect(board.moveButton(FIRST, "Fan")).toBeFocused();
  await board.drag(board.card(FIRST, "Fan"), FIRST, "Fri");
  await board.card(SECOND, "Valve").dragTo(board.cards("Unassigned").first());
  await expect(board.card("Unassigned", "Valve")).toContainText("10:15");

  computer.link.restore();
  await desk.comeOnline();
  await desk.untilUpToDate();
  await expect(board.card(SECOND, "Pump")).toContainText("Not delivered");
  expect(ids.map((id) => records.job(id).visits[0])).toMatchObject([
    { engineer: second, schedule: { start_ms: at("09:10") } },
    { engineer: null, schedule: { start_ms: at("10:15") } },
    { engineer: first, schedule: { start_ms: at("07:00", "2030-06-14") } },
  ]);
  await board.card(SECOND, "Pump").getByRole("link").click();
  await expect(desk.title).toHaveText("Pump");
  await desk.tab.goBack();
  await expect(board.columns).toHaveCount(7);
});

test("a sick engineer's day moves in one action, and their late note reaches the inbox", async ({
  newDevice,
  server,
  records,
  jobs: [done, begun],
}) => {
  const engineer = await Caller.signIn(server, ENGINEER);
  const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
  const board = await Board.open(desk);
  await engineer.act(done.id, { step: { visit: done.id, step: "complete" } });
  await engineer.act(begun.id, { step: { visit: begun.id, step: "start_work" } });
  await expect(board.cards(FIRST)).toContainText(["Completed", "In progress"]);

  const total = (await board.cards(FIRST).count()) + (await board.cards(SECOND).count());
  await desk.button(`Move day: ${FIRST}`).click();
  await desk.field("Engineer").selectOption(SECOND);
  await desk.button("Move").click();
  await expect(board.cards(FIRST)).toContainText([done.details.title]);
  await expect(board.cards(SECOND)).toHaveCount(total - 1);
  await expect(board.card(SECOND, begun.details.title)).toContainText(/To do.*Not delivered/s);

  await engineer.act(begun.id, { add_note: { text: "Left the cover off" } });
  await desk.tab.getByRole("link", { name: "Inbox (1)" }).click();
  await expect(desk.tab.getByRole("article")).toContainText(
    /Left the cover off.*Demo Engineer.*after the job was reassigned/s,
  );
  await desk.button("Accept").click();
  await expect(desk.tab.getByText("Nothing to look at")).toBeVisible();
  await expect
    .poll(() => records.job(begun.id).timeline.at(-1).stamp)
    .toMatchObject({ flag: "reassigned", is_accepted: true });
});

test("a browser in another zone plans the firm's 25-hour day", async ({
  newDevice,
  office,
  records,
}) => {
  // Clocks in New York go back from 02:00 to 01:00 that night.
  const date = "2030-11-03";
  const times = ["04:00", "05:30", "06:30"].map((time) => at(time, date));
  times.push(at("04:00", "2030-11-04"), at("05:00", "2030-11-04"));
  const ids = await office.create(
    times.map((ms, n) => plainJob(`Night ${n}`, records.userId(ENGINEER), ms)),
  );
  const computer = await newDevice({ ...DESK, context: { timezoneId: "Asia/Kolkata" } });
  const desk = await App.install(computer, DISPATCHER);
  await desk.go("Records");
  await desk.tab.getByRole("link", { name: "Letterhead" }).click();
  await desk.field("Time zone").fill("America/Gotham");
  await desk.button("Save changes").click();
  await expect(desk.alerts).toContainText("is not a time zone");
  await desk.field("Time zone").fill("America/New_York");
  await desk.button("Save changes").click();
  await expect(desk.tab.getByText("Times are in America/New York")).toBeVisible();

  await desk.tab.goto(`/board?date=${date}`);
  const board = new Board(desk);
  await expect(board.cards(FIRST)).toHaveText([/00:00/, /01:30/, /01:30/, /23:00/]);
  await expect(board.columns).toHaveCount(25);
  await expect(desk.tab.getByText("Overlaps")).toHaveCount(0);

  await board.moveButton(FIRST, "Night 2").click();
  await desk.field("Duration (minutes)").fill("30");
  await desk.button("Move").click();
  await board.card(FIRST, "Night 3").getByRole("link").click();
  await expect(desk.jobHeader).toContainText("3 Nov 2030, 23:00");
  await desk.editJob("Start", `${date}T09:00`);
  await expect
    .poll(() => ids.slice(2, 4).map((id) => records.job(id).visits[0].schedule))
    .toEqual([
      { start_ms: times[2], minutes: 30 },
      { start_ms: at("14:00", date), minutes: 60 },
    ]);
});

test("on a phone an urgent job is raised, found by its reference and assigned by form", async ({
  phone,
  office,
}) => {
  await office.create([{ ...plainJob("Imported", null), extras: [["Cost centre", "North"]] }]);
  const app = await App.install(phone, DISPATCHER);
  await app.openJob("Imported");
  await expect(app.fact("Cost centre")).toHaveText("North");
  await app.go("New job");
  await app.field("Urgent").check();
  await app.createJob({ Title: "Gas leak", Reference: "PO-77/B" });
  await expect(app.jobHeader).toContainText(/PO-77\/B.*Urgent/s);
  await app.go("Jobs");
  await app.field("Search jobs").fill("po-77");
  await expect(app.rows).toHaveText([/Urgent.*Gas leak/s]);

  const board = await Board.open(app);
  await app.tab.getByText(/^Urgent \(/).click();
  await board.moveButton("Urgent", "Gas leak").click();
  await app.field("Engineer").selectOption(FIRST);
  await app.field("Duration (minutes)").fill("soon");
  await app.button("Move").click();
  await expect(app.alerts).toContainText("the duration must be a whole number");
  await app.field("Duration (minutes)").fill("90");
  await app.button("Move").click();
  await expect(board.card(FIRST, "Gas leak")).toContainText("Urgent");
});
