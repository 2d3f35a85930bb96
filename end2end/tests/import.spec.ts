/** Importing and exporting CSV on the office's screens. */

import { truncate, writeFile } from "node:fs/promises";
import path from "node:path";
import { DISPATCHER, SECOND_ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { test as base, expect } from "../support/day.ts";
import { carriesIntents } from "../support/exchange.ts";
import { holdRequest } from "../support/faults.ts";
import type { Server } from "../support/server.ts";
import { Transfer } from "../support/transfer.ts";

const test = base.extend<{ desk: App; transfer: Transfer }>({
  desk: async ({ phone }, use) => use(await App.install(phone, DISPATCHER)),
  transfer: async ({ desk }, use) => {
    const transfer = new Transfer(desk);
    const emails = desk.tab.waitForResponse("**/api/v1/emails");
    await transfer.open("import");
    await (await emails).finished();
    await use(transfer);
  },
});

async function importByCommand(
  server: Server,
  csv: string | Buffer,
  ...flags: string[]
): Promise<string> {
  const file = path.join(server.folder, "jobs.csv");
  await writeFile(file, csv);
  return server.command("import", file, ...flags);
}

async function exported(server: Server, text: string): Promise<string[]> {
  return (await server.command("export", "jobs")).split("\n").filter((row) => row.includes(text));
}

test("a messy file is asked about, imported offline, and the same jobs to the command", async ({
  server,
  phone,
  office,
  desk,
  transfer,
}) => {
  const swap = { from: "", to: "America/St_Johns" };
  const letterhead = "00000000-0000-0000-0000-000000000001";
  await office.act(letterhead, { edit: { property: { property: "time_zone", swap } } });
  await expect(desk.tab.getByText("Times are in America/St Johns")).toBeVisible();
  const rows = [
    "Fault;Client;Date;Time;Technician;Cost",
    `Café boiler;Acme;03/07/2031;09:30;${SECOND_ENGINEER};12`,
    "Café tap;Acme;09/03/2031;02:30;;13",
    "Café drain;Acme;04/07/2031;10:00;Nobody;14",
  ];
  const latin1 = (rows: string[]): Buffer => Buffer.from(rows.join("\r\n"), "latin1");
  phone.link.cut();

  await transfer.choose(latin1(rows));
  await desk.field("Title").selectOption("Fault");
  await expect(desk.alerts).toContainText("Line 2 is not valid UTF-8 text");
  await desk.field("Encoding").selectOption("Western European (Windows)");
  await expect(desk.alerts).toContainText("could have the day or the month first");
  await desk.button("Day first").click();
  await expect(desk.items("First jobs")).toHaveText([/Café boiler.*Acme · Second Engineer/]);
  await expect(desk.items("Bad rows")).toHaveText([
    'Line 3, column "Time": 2031-03-09 02:30 is skipped when the clocks go forward',
    'Line 4, column "Technician": no active account has the name or email "Nobody"',
  ]);
  await transfer.importButton.click();
  await expect(transfer.status).toContainText("Added 1 job; 0 already there");
  expect(await transfer.download("Download to fix")).toContain('"Café drain","Acme","04/07/2031"');

  await desk.tab.getByRole("link", { name: "Export" }).click();
  await expect(desk.tab.getByText("An export will leave out 1 change")).toBeVisible();
  await desk.button("Export jobs").click();
  await expect(desk.alerts).toContainText("An export needs a signal");
  phone.link.restore();
  await desk.comeOnline();
  await desk.untilUpToDate();
  await desk.field("From").fill("2031-07-03");
  await desk.field("To").fill("2031-07-03");
  const sheet = (await transfer.download("Export jobs")).trimEnd().split("\n");
  expect(sheet.slice(1)).toEqual([expect.stringMatching(/Café boiler.*2031-07-03 09:30:00-02:30/)]);

  const flags = ["--map=title=Fault", "--dates=day-first", "--encoding=windows-1252"];
  const again = await importByCommand(server, latin1(rows.slice(0, 2)), ...flags);
  expect(again).toContain("Added 0 jobs; 1 already there");
});

test("a repeat changes nothing, whether or not the device has the jobs", async ({
  server,
  phone,
  desk,
  transfer,
}) => {
  const file = (status: string): string =>
    `Reference,Title,Address,Asset,Status\nPO-1,Lift stuck,1 High St,Lift,${status}`;
  phone.link.cut();
  await importByCommand(server, file("open"));
  const before = await exported(server, "Lift stuck");
  expect(await transfer.import(file("cancelled"))).toBe("Added 1 job; 0 already there");
  phone.link.restore();
  await desk.comeOnline();
  await desk.untilUpToDate();
  expect(await transfer.import(file("completed"))).toBe("Added 0 jobs; 1 already there");
  expect(await exported(server, "Lift stuck")).toEqual(before);
});

test("an import carries on after a reload, and leaves no file behind", async ({
  server,
  phone,
  desk,
  transfer,
}) => {
  // The import waits for sync, so this holds it after its second batch.
  const held = phone.link.intercept(carriesIntents, holdRequest());
  await transfer.choose(`Title\n${"Bleed radiator\n".repeat(700)}`);
  await transfer.importButton.click();
  await expect(transfer.status).toContainText("Imported 400 of 700 rows");
  expect(Object.keys(await desk.storage.files())).toHaveLength(1);
  held.remove();
  await desk.tab.reload();
  await expect(transfer.status).toContainText("Added 700 jobs; 0 already there");
  await desk.untilUpToDate();
  expect(await exported(server, "Bleed radiator")).toHaveLength(700);
  await expect.poll(() => desk.storage.files()).toEqual({});

  const huge = path.join(server.folder, "huge.csv");
  await writeFile(huge, "Title\n");
  await truncate(huge, 100_000_001);
  await desk.field("Choose a file").setInputFiles(huge);
  await expect(desk.alerts).toContainText("larger than the limit of 100 MB");
  expect(await desk.storage.files()).toEqual({});
});
