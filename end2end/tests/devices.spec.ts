import { DISPATCHER, ENGINEER, plainJob, SECOND_ENGINEER } from "../support/api.ts";
import { App, SYNCED } from "../support/app.ts";
import { Board } from "../support/board.ts";
import { expect, test } from "../support/day.ts";
import { openScreen, promoteDispatcher } from "../support/office.ts";

const DESK = { screen: "desktop" } as const;
const NAME = "Demo Engineer";

test("the board says what an offline phone lacks, until it syncs", async ({
  app,
  phone,
  newDevice,
  office,
  jobs,
  records,
}) => {
  const computer = await newDevice(DESK);
  const desk = await App.install(computer, DISPATCHER);
  const board = await Board.open(desk);
  const lacking = board.cards("Not delivered").filter({ hasText: NAME });
  const [cancelled, reassigned] = jobs;
  phone.link.cut();
  await office.act(cancelled.id, { cancel: { reason: "Customer away" } });
  await office.reassign(reassigned, records.userId(SECOND_ENGINEER));
  await office.create([plainJob("Cold riser", records.userId(ENGINEER))]);
  await expect(lacking).toContainText([
    cancelled.details.title,
    reassigned.details.title,
    "Cold riser",
  ]);
  await expect(lacking.first()).toContainText("Last contact");
  await expect(board.card(NAME, "Cold riser")).toContainText("Not delivered");

  phone.link.restore();
  await app.comeOnline();
  await expect(lacking).toHaveCount(0);
  await expect(board.card(NAME, "Cold riser")).toContainText(SYNCED);

  computer.link.cut();
  await expect(board.card(NAME, "Cold riser")).toContainText("Delivery unknown");
});

test("an admin invites someone, changes their role and revokes their phone", async ({
  server,
  newDevice,
}) => {
  await promoteDispatcher(server);
  const [computer, phone] = await Promise.all([newDevice(DESK), newDevice()]);
  const desk = await App.install(computer, DISPATCHER);
  await openScreen(desk, "People");
  await desk.field("Name").fill("Sam Field");
  await desk.field("Email").fill("sam@example.com");
  await desk.button("Make a link").click();
  await expect(desk.items("Invitations")).toContainText("sam@example.com");
  const link = new URL(await desk.tab.getByRole("code").innerText());

  const app = await App.open(phone, link.pathname + link.hash);
  await app.field("Password").fill("a long enough phrase");
  await app.button("Join").click();
  await app.untilUpToDate();

  await desk.tab.reload();
  const sam = desk.items("People").filter({ hasText: "Sam Field" });
  await sam.getByLabel("Role").selectOption("Dispatcher");
  await desk.button("Save role").click();
  await expect(app.tab.getByRole("link", { name: "Board" })).toBeVisible();

  await openScreen(desk, "Devices");
  const device = desk.items("Devices").filter({ hasText: "Sam Field" });
  await expect(device).toContainText(/Waiting\s*0 changes/);
  await device.getByRole("button", { name: "Revoke" }).click();
  await desk.button("Yes, revoke it").click();
  await expect(device).toContainText("Signed out");
  await expect(app.button("Sign in")).toBeVisible();

  computer.link.cut();
  await openScreen(desk, "People");
  await expect(desk.tab.getByText("This needs a signal")).toBeVisible();
});

test("an admin disables a user and imports their unsent work", async ({
  app,
  phone,
  server,
  newDevice,
  job,
  records,
}) => {
  await promoteDispatcher(server);
  const desk = await App.install(await newDevice(DESK), DISPATCHER);
  phone.link.cut();
  await app.addNote("Left on the phone");
  await openScreen(desk, "People");
  const engineer = desk.items("People").filter({ hasText: NAME });
  await engineer.getByRole("button", { name: "Disable" }).click();
  await desk.button("Yes, disable").click();
  await expect(engineer).toContainText("Disabled");

  phone.link.restore();
  await app.comeOnline();
  await expect(app.alerts).toContainText("The office has disabled your account");
  const download = app.tab.waitForEvent("download");
  await app.button("Download unsent work").click();
  await desk.field("Choose the file").setInputFiles(await (await download).path());
  await expect(desk.items("Imported changes")).toContainText(["Add note: applied"]);
  expect(records.notes(job.id)).toEqual(["Left on the phone"]);
});
