/** A walk through every screen, each with something on it, for checks and for pictures. */

import { expect, type Locator } from "@playwright/test";
import { DISPATCHER, ENGINEER } from "./api.ts";
import { App } from "./app.ts";
import { Board } from "./board.ts";
import type { Device } from "./device.ts";
import { openScreen, promoteDispatcher } from "./office.ts";
import { photos } from "./photos.ts";
import type { Server } from "./server.ts";
import { Transfer } from "./transfer.ts";

export type Stop = (name: string, app: App) => Promise<void>;

type Look = (name: string) => Promise<void>;

/** How a text is spelt, whether the demo has it or the tour types it. */
export type Spelling = (field: string, text: string) => string;

const BOILER = "Combi boiler yearly service";
const ANNUAL = "Annual boiler service";
const COLLEAGUE = "Second Engineer";

export async function tour(
  phone: Device,
  computer: Device,
  server: Server,
  stop: Stop,
  spell: Spelling = (_, text) => text,
): Promise<void> {
  const app = await App.open(phone);
  await app.field("Email").waitFor();
  await stop("sign-in", app);
  await app.signIn(ENGINEER);
  await app.untilUpToDate();
  const desk = await App.install(computer, DISPATCHER);
  await phone.context.setOffline(true);
  await visit(app, (name) => stop(name, app), spell);
  await desk.openJob(spell("job.title", ANNUAL));
  await desk.assign(spell("person", COLLEAGUE));
  await desk.untilUpToDate();
  await phone.context.setOffline(false);
  await expect(app.banner).toHaveText("1 change to review");
  await phonePages(app, (name) => stop(name, app));
  await office(desk, (name) => stop(name, desk), spell);
  await promoteDispatcher(server);
  await admin(desk, (name) => stop(name, desk), spell);
  await transfer(desk, (name) => stop(name, desk), spell);
}

async function visit(app: App, stop: Look, spell: Spelling): Promise<void> {
  const { visit } = app;
  await app.openJob(spell("job.title", ANNUAL));
  await visit.step("Start work", "In progress");
  await app.openJob(spell("job.title", BOILER));
  await visit.step("Start work", "In progress");
  await stop("two-timers");
  await app.button(`Stop timer on ${spell("job.title", ANNUAL)}`).click();
  await app.items("Earlier visits").first().click();
  await stop("site");

  await app.tab.getByRole("checkbox").check();
  await visit.choose("Flue and seals", "Pass");
  await visit.choose("Ventilation", "Fail");
  await visit.enter("Inlet working pressure", "24,5");
  await visit.enter("CO/CO₂ ratio", "0.0007");
  await visit.enter("Advice given", spell("answer", "Keep the vent clear"));
  await visit.type("Carbon monoxide", "1,200");
  await app.addPart(spell("part.name", "Expansion vessel, 24 litres"), "1");
  await app.addNote(
    spell("note", "The vessel had lost its charge. Fitted a new one and refilled the system."),
  );
  await visit.addPhotos(await photos(1, 3));
  await app.field("Part").fill("valve");
  for (const name of ["Cannot finish today", "Parts needed", "Correct time", "Correct asset"]) {
    await app.button(name).click();
  }
  await stop("visit");
  await visit.photos.first().getByRole("button").click();
  await app.field("Caption").fill(spell("caption", "Before"));
  await app.button("Save caption").click();
  await stop("photo");
  await app.button("Close photo").click();
  await app.button("Use 1.2").click();

  await visit.openReport();
  await visit.sign("Engineer");
  await app.button("Customer signs").click();
  await app.field("Name").fill(spell("signer", "Demo Customer"));
  await visit.draw();
  await stop("signing");
  await app.button("Save signature").click();
  await visit.closeReport();
  await visit.step("End visit", "Parts needed");
  await visit.openReport();
  await stop("report");
  await app.go("Sync");
  await stop("queue");
}

async function phonePages(app: App, stop: Look): Promise<void> {
  for (const page of ["Jobs", "New job", "Sync", "Account"] as const) {
    await app.go(page);
    await expect(app.title).toHaveText(page);
    await stop(page.toLowerCase().replace(" ", "-"));
  }
  await app.openHealth();
  await app.fact("Queue depth").waitFor();
  await stop("health");
}

async function office(desk: App, stop: Look, spell: Spelling): Promise<void> {
  const follow = async (name: string, title: string): Promise<void> => {
    await desk.tab.getByRole("link", { name }).click();
    await expect(desk.title).toHaveText(title);
  };
  await desk.go("Jobs");
  await stop("office-jobs");
  await desk.openJob(spell("job.title", BOILER));
  await expect(desk.visit.photos.getByRole("img")).toHaveCount(3);
  await stop("office-job");
  await desk.visit.openReport();
  await expect(desk.button("Print or save PDF")).toBeEnabled();
  await stop("office-report");
  await desk.visit.closeReport();
  await follow("Edit job", "Edit job");
  await stop("edit-job");
  await board(desk, stop, spell);
  await history(desk, stop);
  await desk.go("Records");
  await stop("records");
  await follow("Fable Court", spell("site.name", "Fable Court Apartments"));
  await stop("site-record");
  await desk.go("Records");
  await follow("Letterhead", "Letterhead");
  await stop("letterhead");
  await desk.go("Records");
  await desk.button("Checklists").click();
  await follow("New checklist template", "New checklist template");
  await desk.button("Boiler service").click();
  await stop("template");
}

async function history(desk: App, stop: Look): Promise<void> {
  const link = (name: string): Locator => desk.tab.getByRole("link", { name, exact: true }).first();
  await link("Search").click();
  await desk.tab.getByRole("heading", { name: "Search all jobs" }).waitFor();
  await link("Audit trail").waitFor();
  await stop("search");
  await link("Audit trail").click();
  await desk.items("Audit trail").first().waitFor();
  await stop("trail");
  await link("Services").click();
  await link("New service").waitFor();
  await stop("services");
  await link("New service").click();
  await desk.field("Every").waitFor();
  await stop("new-service");
}

async function board(desk: App, stop: Look, spell: Spelling): Promise<void> {
  const board = await Board.open(desk);
  await expect(board.cards(spell("person", COLLEAGUE)).first()).toContainText("Overlaps");
  await stop("board");
  await desk.button("Week").click();
  await board.cards("Unassigned").first().getByRole("button").click();
  await stop("board-move");
  await desk.button("Cancel").click();
  await stop("board-week");
  const wide = desk.tab.viewportSize();
  await desk.tab.setViewportSize({ width: 360, height: 740 });
  await stop("board-narrow");
  if (wide) await desk.tab.setViewportSize(wide);
  await desk.tab.getByRole("link", { name: "Inbox" }).click();
  await desk.button("Accept").waitFor();
  await stop("inbox");
}

async function transfer(desk: App, stop: Look, spell: Spelling): Promise<void> {
  const transfer = new Transfer(desk);
  await transfer.open("import");
  const [column, title] = [spell("column", "Cost"), spell("cell", "Leaking tap")];
  await transfer.choose(`Title,Client,Date,${column}\n${title},Acme,03/04/2031,40\nTotal,,,40`);
  await desk.button("Day first").click();
  await transfer.importButton.waitFor();
  await stop("import");
  await transfer.open("export");
  await stop("export");
}

async function admin(desk: App, stop: Look, spell: Spelling): Promise<void> {
  await openScreen(desk, "People");
  await desk.field("Name").fill(spell("invitee", "Sam Field"));
  await desk.field("Email").fill(spell("invitee.email", "sam@example.com"));
  await desk.button("Make a link").click();
  await desk.button("Withdraw").waitFor();
  await stop("people");
  await openScreen(desk, "Devices");
  await desk.button("Revoke").first().click();
  await stop("devices");
}
