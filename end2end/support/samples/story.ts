/** Has the real app and server make a sample: a firm, and a phone with work still to deliver. */

import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { intent } from "../api.ts";
import { App } from "../app.ts";
import type { Device } from "../device.ts";
import { inCheckout } from "../paths.ts";
import { photo } from "../photos.ts";
import { Records, type AuditRow } from "../records.ts";
import type { Server } from "../server.ts";
import { Transfer } from "../transfer.ts";
import { dumpDevice } from "./device.ts";
import { ADMIN, ENGINEER, foundFirm, PASSWORD, TITLES } from "./firm.ts";
import { dumpDatabase, readPhotos } from "./server.ts";

const TINY = { width: 32, height: 24 };
const WORDS = {
  sentNote: "Sample note that was sent",
  waitingNote: "Sample note that waits 🔧",
  draft: "Sample draft, half ty",
  part: "Sample washer",
};

interface Unsent {
  waiting: { intent: { id: string } }[];
}

/** Resolves to the sample's files by name. `facts.json` says what a test should find in the rest. */
export async function makeSample(
  server: Server,
  phone: Device,
): Promise<Map<string, string | Buffer>> {
  const { office, open, moved } = await foundFirm(server);
  const records = new Records(server);
  const app = await App.open(phone);
  await app.signIn(ENGINEER, PASSWORD);
  await app.untilUpToDate();
  await app.untilCached();
  await app.storage.untilLogIsClear();

  // One round leaves a photo on the server, the history and an attention item.
  phone.link.cut();
  await app.openJob(TITLES.moved);
  await app.visit.step("Start work", "In progress");
  await office.reassign(records.job(moved), null);
  await app.openJob(TITLES.open);
  await app.addNote(WORDS.sentNote);
  await app.visit.addPhotos([await photo(1, TINY)]);
  phone.link.restore();
  await app.comeOnline();
  const isStored = (row: AuditRow): boolean => row.kind === "photo_stored";
  await expect.poll(() => records.audit(ENGINEER).some(isStored)).toBe(true);
  await expect.poll(() => app.storage.read("outbox")).toEqual([]);
  await app.alerts.getByRole("button", { name: "Close" }).click();

  // The rest stays on the phone.
  phone.link.cut();
  await app.addNote(WORDS.waitingNote);
  await app.addPart(WORDS.part, "2");
  await app.visit.addPhotos([await photo(2, TINY)]);
  await app.field("Note").fill(WORDS.draft);
  await app.visit.openReport();
  await app.visit.sign("Engineer");
  await app.visit.closeReport();
  await app.go("Sync");
  const unsent = await new Transfer(app).download("Download unsent work");
  await app.openHealth();
  await app.button("Download jobs again").click();
  await expect(app.operations.filter({ hasText: "open · step: requested" })).toHaveCount(1);
  await app.tab.goto("/icon.svg");

  const facts = {
    admin: ADMIN,
    engineer: ENGINEER,
    password: PASSWORD,
    job: open,
    title: TITLES.open,
    rejectedTitle: TITLES.moved,
    ...WORDS,
    waiting: (JSON.parse(unsent) as Unsent).waiting.map((it) => it.intent.id),
    jobs: server.sql(
      "SELECT id, document ->> '$.details.title' AS title FROM jobs WHERE words IS NOT NULL",
    ),
    records: server.sql("SELECT id, document -> '$.properties' AS properties FROM records"),
  };
  const exchanges = phone.link.exchanges
    .filter(({ reply }) => reply && (reply.receipts.length > 0 || reply.changes?.reset))
    .map(({ request, reply }) => ({ request, reply }));
  return new Map<string, string | Buffer>([
    ["facts.json", `${JSON.stringify(facts, null, 2)}\n`],
    ["server.sql", dumpDatabase(server)],
    ...(await readPhotos(server.folder)),
    ["device.json", `${JSON.stringify(await dumpDevice(app.tab), null, 1)}\n`],
    ["unsent.json", unsent],
    ["exchanges.json", lines(exchanges)],
    ["intents.json", lines(await everyIntent(unsent))],
  ]);
}

/** The protocol's tests keep an example of each kind. They are put in envelopes like the app's. */
async function everyIntent(unsent: string): Promise<unknown[]> {
  const text = await readFile(inCheckout("crates/protocol/tests/protocol/wire.json"), "utf8");
  const { Action, Edit } = JSON.parse(text) as Record<"Action" | "Edit", unknown[]>;
  const envelope = (JSON.parse(unsent) as Unsent).waiting[0]?.intent;
  return [...Action, ...Edit.map((edit) => ({ edit }))].map((action, at) => {
    const { id, counter } = intent(at + 1, action);
    return { ...envelope, id, counter, action };
  });
}

function lines(items: unknown[]): string {
  return `[\n${items.map((item) => JSON.stringify(item)).join(",\n")}\n]\n`;
}
