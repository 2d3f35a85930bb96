/** The made-up firm of a sample, with a record of each kind and jobs in each state. */

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Caller, type Form, plainJob } from "../api.ts";
import { Records } from "../records.ts";
import { BINARY, type Server } from "../server.ts";

export const ADMIN = "admin@example.com";
export const ENGINEER = "engineer@example.com";
export const PASSWORD = "sample password";
export const TITLES = { open: "Sample boiler service", moved: "Sample lift check" };

const HOUR_MS = 3_600_000;
const LETTERHEAD = "00000000-0000-0000-0000-000000000001";
const FORM: Form = {
  name: "Sample checks",
  items: [
    { label: "Isolated", kind: "tick" },
    { label: "Flue", kind: "verdict" },
    { label: "Seals", kind: { choice: ["Good", "Worn"] } },
    { label: "Pressure", kind: { number: { unit: "bar", min: 1_000_000, max: 1_500_000 } } },
    { label: "Advice", kind: "text" },
    { label: "Data plate", kind: "photo" },
  ],
};
const ANSWERS = ["done", { verdict: "fail" }, { text: "Worn" }, { number: 1_250_000 }];

/** Gives the admin, and the ids of the engineer's two open jobs. */
export async function foundFirm(
  server: Server,
): Promise<{ office: Caller; open: string; moved: string }> {
  addUser(server, ADMIN, "Sample Admin", "admin");
  addUser(server, ENGINEER, "Sample Engineer", "engineer");
  await server.command("token", "create", "--name", "sample", "--email", ADMIN);
  const office = await Caller.signIn(server, ADMIN, PASSWORD);
  const invitee = { name: "Sample Invitee", email: "invitee@example.com", role: "dispatcher" };
  const invited = await office.post("/api/admin/invitations", invitee);
  if (!invited.ok) throw new Error(`Not invited: ${await invited.text()}`);

  const engineer = new Records(server).userId(ENGINEER);
  const place = await addRecords(office, engineer);
  const titles = [
    TITLES.open,
    TITLES.moved,
    "Sample past visit",
    "Sample cancelled",
    "Sample slip",
  ];
  const [open = "", moved = "", past = "", cancelled = "", deleted = ""] = await office.create(
    titles.map((title) => ({
      ...plainJob(title, engineer),
      place,
      checklist: FORM,
      extras: [["Cost centre", "Sample"]],
    })),
  );
  await office.act(cancelled, { cancel: { reason: "Sample reason" } });
  await office.act(deleted, "delete");
  const span = { start_ms: Date.now() - 2 * HOUR_MS, end_ms: Date.now() - HOUR_MS };
  const caller = await Caller.signIn(server, ENGINEER, PASSWORD);
  for (const action of [
    ...ANSWERS.map((value, item) => ({ answer: { at: { checklist: past, item }, value } })),
    { add_note: { text: "Sample note: 18 °C, “quoted” 🔧" } },
    { add_part: { part: { name: "Sample valve", code: "S-1" }, quantity: 1_500_000 } },
    { add_time: { activity: "work", span } },
    { step: { visit: past, step: "complete" } },
  ]) {
    await caller.act(past, action);
  }
  return { office, open, moved };
}

function addUser(server: Server, email: string, name: string, role: string): void {
  const options = ["--email", email, "--name", name, "--role", role, "--data", server.folder];
  const firm = role === "admin" ? ["--firm-name", "Sample Services"] : [];
  execFileSync(BINARY, ["user", "add", ...options, ...firm], { input: `${PASSWORD}\n` });
}

async function addRecords(
  office: Caller,
  engineer: string,
): Promise<{ site: string; asset: string }> {
  const add = async (record: unknown, name: string): Promise<string> =>
    (await office.createRecords(record, [{ name }]))[0] ?? "";
  const customer = await add("customer", "Sample Customer");
  const place = { site: await add({ site: { customer } }, "Sample House"), asset: randomUUID() };
  const properties = { name: "Sample boiler", serial: "SAMPLE-1" };
  await office.act(place.site, { add_asset: { asset: place.asset, properties } });
  await add("part", "Sample valve");
  const template = await add({ template: { items: FORM.items } }, "Sample checks");
  const first = { start_ms: Date.now() + 90 * 24 * HOUR_MS, minutes: 60 };
  const plan = { place, template, engineer, first, every: { months: 6 }, lead_days: 14 };
  // Archived, or it would raise jobs whenever the sample is opened in years to come.
  const service = await add({ service: plan }, "Sample service");
  await office.act(service, { archive: { asset: null, is_archived: true } });
  for (const [record, property, to] of [
    [LETTERHEAD, "time_zone", "Europe/London"],
    [engineer, "registration", "SAMPLE-2"],
  ] as const) {
    await office.act(record, { edit: { property: { property, swap: { from: "", to } } } });
  }
  return place;
}
