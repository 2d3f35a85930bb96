/** A firm that has been at work for some months, made through the real server. */

import { Caller, DISPATCHER, ENGINEER, type Intent } from "../../support/api.ts";
import type { SyncReply } from "../../support/exchange.ts";
import { Records } from "../../support/records.ts";
import type { Server } from "../../support/server.ts";
import { scaled } from "../options.ts";
import { addEngineer } from "../ours/firm.ts";
import { patiently } from "../patience.ts";
import { settingUp } from "../scene.ts";
import { Dice } from "./dice.ts";
import { run } from "./program.ts";
import {
  act,
  newRecord,
  newSite,
  newTemplate,
  type Part,
  scheduleOn,
  type Story,
  story,
} from "./story.ts";

export const PASSWORD = "correct horse battery";

const USUAL = {
  engineers: 30,
  jobs: 5_000,
  sites: 500,
  parts: 2_000,
  customers: 100,
  services: 50,
};
const [PAST_DAYS, COMING_DAYS] = [80, 20];
const TEMPLATES = 10;
const DAY_JOBS = 5;
const NOTES = 20;
const BATCH_INTENTS = 1_000;

export interface Firm {
  server: Server;
  office: Caller;
  /** `ENGINEER`, who has a full share of the jobs. */
  engineer: Caller;
  /** Two of theirs for today, at the busiest site. */
  job: string;
  otherJob: string;
  site: string;
  /** Another engineer's id. */
  colleague: string;
  /** Raises a day's jobs for `ENGINEER`, and resolves to their work on them, yet to be sent. */
  dayOfWork: () => Promise<Intent[]>;
}

/** Each must be decided, and applied unless it `mayFail`. */
export async function submit(caller: Caller, intents: Intent[], mayFail = false): Promise<void> {
  for (let at = 0; at < intents.length; at += BATCH_INTENTS) {
    const batch = intents.slice(at, at + BATCH_INTENTS);
    const text = await patiently(
      "a batch",
      caller.push(batch).then((reply) => reply.text()),
    );
    const { receipts = [] } = JSON.parse(text) as Partial<SyncReply>;
    if (receipts.length !== batch.length) throw new Error(`Not decided: ${text.slice(0, 500)}`);
    const rejected = receipts.find(({ outcome }) => outcome !== "applied");
    if (rejected && !mayFail) throw new Error(`Rejected: ${JSON.stringify(rejected)}`);
  }
}

/** Fills a server that has no accounts with `times` the usual firm. It is left with no admin. */
export async function fill(server: Server, times: number): Promise<Firm> {
  using _ = settingUp(`${times} times the usual firm`);
  const dice = new Dice("firm");
  const each = <T>(kind: keyof typeof USUAL, make: (n: number) => T): T[] =>
    Array.from({ length: Math.max(2, scaled(USUAL[kind] * times)) }, (_, n) => make(n));
  for (const [role, email] of Object.entries({ dispatcher: DISPATCHER, engineer: ENGINEER })) {
    const words = ["user", "add", "--email", email, "--name", dice.name(), "--role", role];
    await run(server.folder, words, PASSWORD);
  }
  const first = new Records(server).userId(ENGINEER);
  const email = (n: number): string => (n === 0 ? ENGINEER : `crew${n}@example.com`);
  const crew = each("engineers", (n) =>
    n === 0 ? first : addEngineer(server, email(n), dice.name()),
  );

  const customers = each("customers", () => newRecord("customer", { name: `${dice.name()} GmbH` }));
  const sites = each("sites", () => newSite(dice, dice.favourite(customers).id));
  const parts = each("parts", (n): Part => ({
    name: dice.words(4),
    code: `K${n}-${dice.below(1e4)}`,
  }));
  const services = each("services", () => {
    const when = { first: scheduleOn(dice, 60), every: { months: 6 }, lead_days: 7 };
    const service = { place: dice.pick(sites).place, engineer: dice.pick(crew), ...when };
    return newRecord({ service }, { name: dice.words(3) });
  });
  const office = await Caller.signIn(server, DISPATCHER, PASSWORD);
  await submit(office, [
    ...customers,
    ...sites.flatMap(({ intents }) => intents),
    ...parts.map((part) => newRecord("part", part)),
    ...Array.from({ length: TEMPLATES }, () => newTemplate(dice.words(3))),
    ...services,
  ]);

  const tell = (engineer: string | null, day: number, place = dice.favourite(sites).place): Story =>
    story(dice, { place, engineer, day }, parts);
  const shares = crew.map((): Story[] => []);
  const days = PAST_DAYS + COMING_DAYS;
  const stories = each("jobs", (n) => n).map((n, _, { length }) => {
    const [day, at] = [Math.floor((n * days) / length) - PAST_DAYS, n % crew.length];
    const told = tell(day >= 0 && dice.oneIn(10) ? null : (crew[at] ?? null), day);
    shares[at]?.push(told);
    return told;
  });
  const busiest = sites[0]?.place;
  const [job, otherJob] = [tell(first, 0, busiest), tell(first, 0, busiest)];
  await submit(
    office,
    [...stories, job, otherJob].flatMap(({ raised }) => raised),
  );

  const callers = new Map<Story[], Caller>();
  const queue = shares.entries();
  const work = async (): Promise<void> => {
    for (const [n, share] of queue) {
      const caller = await Caller.signIn(server, email(n), PASSWORD);
      callers.set(share, caller);
      await submit(
        caller,
        share.flatMap(({ worked }) => worked),
      );
    }
  };
  await Promise.all([work(), work()]);
  // As if each device had pulled, so that only what follows has yet to reach them.
  server.sql("UPDATE devices SET held_version = (SELECT version FROM firm)");
  await submit(
    office,
    stories.flatMap(({ revised }) => revised),
  );
  for (const [share, caller] of callers)
    await submit(
      caller,
      share.flatMap(({ late }) => late),
      true,
    );

  const engineer = callers.get(shares[0] ?? []);
  if (!engineer || !busiest) throw new Error("The firm is empty");
  await submit(
    engineer,
    Array.from({ length: NOTES }, () => act({ add_note: { text: dice.prose() } }, job.id)),
  );
  const dayOfWork = async (): Promise<Intent[]> => {
    const told = Array.from({ length: DAY_JOBS }, () => tell(first, -1, busiest));
    await submit(
      office,
      told.flatMap(({ raised }) => raised),
    );
    return told.flatMap(({ worked }) => worked);
  };
  return {
    server,
    office,
    engineer,
    job: job.id,
    otherJob: otherJob.id,
    site: busiest.site,
    colleague: crew[1] ?? "",
    dayOfWork,
  };
}
