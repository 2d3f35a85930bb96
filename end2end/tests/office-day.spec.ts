import { DISPATCHER, ENGINEER, SECOND_ENGINEER } from "../support/api.ts";
import { App, SYNCED } from "../support/app.ts";
import { Board } from "../support/board.ts";
import { expect, test } from "../support/day.ts";
import { openScreen } from "../support/office.ts";
import { Transfer } from "../support/transfer.ts";

const [FIRST, SECOND] = ["Demo Engineer", "Second Engineer"];

async function work(app: App, title: string, part: string, quantity: string): Promise<void> {
  await app.openJob(title);
  await app.visit.step("Start work", "In progress");
  await app.addPart(part, quantity);
  await app.visit.step("Complete job", "Completed");
}

test("a day runs from import to export, with one of two engineers offline for most of it", async ({
  phone,
  newDevice,
}) => {
  const desk = await App.install(await newDevice({ screen: "desktop" }), DISPATCHER);
  const below = await App.install(phone, ENGINEER);
  const above = await App.install(await newDevice(), SECOND_ENGINEER);
  const transfer = new Transfer(desk);
  const today = await desk.tab.evaluate(() => new Date().toLocaleDateString("sv"));
  await transfer.open("import");
  const summary = await transfer.import(`Job number,Title,Start,Technician
    DAY-1,Sump pump,${today} 08:15,${FIRST}
    DAY-2,Plant room fan,${today} 10:15,${FIRST}
    DAY-3,Riser valve,${today} 14:15,${FIRST}
    DAY-4,Roof chiller,${today} 09:15,`);
  expect(summary).toBe("Added 4 jobs; 0 already there");

  const board = await Board.open(desk);
  await expect(board.card(FIRST, "Riser valve")).toContainText(SYNCED);
  await expect(below.row("Riser valve")).toBeVisible();
  phone.link.cut();
  await work(below, "Sump pump", "Float switch", "1");
  await work(below, "Plant room fan", "=Belt", "2,5");

  for (const [list, title] of [
    ["Unassigned", "Roof chiller"],
    [FIRST, "Riser valve"],
  ]) {
    await board.moveButton(list, title).click();
    await desk.field("Engineer").selectOption(SECOND);
    await desk.button("Move").click();
  }
  await board.card(FIRST, "Plant room fan").getByRole("link").click();
  await desk.button("Cancel job").click();
  await desk.button("Yes, cancel it").click();
  await Board.open(desk);
  await expect(board.cards("Not delivered")).toContainText(["Riser valve", "Plant room fan"]);
  await work(above, "Roof chiller", "Filter", "3");
  await work(above, "Riser valve", "Gland", "1");
  await expect(board.card(SECOND, "Riser valve")).toContainText("Completed");

  phone.link.restore();
  await below.comeOnline();
  await expect(below.alerts.first()).toContainText("Plant room fan");
  await expect(board.cards("Not delivered")).toHaveCount(0);
  await expect(board.card(FIRST, "Sump pump")).toContainText("Completed");
  await desk.tab.getByRole("link", { name: "Inbox" }).click();
  for (const name of ["Complete it after all", "Accept", "Leave it"]) {
    await desk.button(name).click();
    await expect(desk.button(name)).toHaveCount(0);
  }
  await expect(desk.tab.getByText("Nothing to look at")).toBeVisible();
  await desk.untilUpToDate();

  await openScreen(desk, "Export");
  const sheet = async (name: string): Promise<string[]> => {
    const rows = (await transfer.download(`Export ${name}`)).split("\n");
    const ours = rows.filter((row) => row.includes("DAY-"));
    return ours.map((row) => row.slice(row.indexOf("DAY-")).replaceAll('"', "").trim()).sort();
  };
  const matching = (...patterns: RegExp[]) => patterns.map((it) => expect.stringMatching(it));
  expect(await sheet("jobs")).toEqual(matching(...Array(4).fill(/completed/)));
  expect(await sheet("time")).toEqual(
    matching(/^DAY-1.*Demo Eng/, /^DAY-2.*Demo Eng/, /^DAY-3.*Second Eng/, /^DAY-4.*Second Eng/),
  );
  expect(await sheet("parts")).toEqual(
    matching(/Float switch,1$/, /'=Belt,2.5$/, /Gland,1$/, /Filter,3$/),
  );
});
