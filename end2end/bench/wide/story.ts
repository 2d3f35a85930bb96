/** What happens to a firm's records and jobs, as intents. */

import { randomUUID } from "node:crypto";
import { type Form, type Intent, intent, type Place, type Schedule } from "../../support/api.ts";
import type { Dice } from "./dice.ts";

export const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;
const UNIT = 1_000_000;

export interface Part {
  name: string;
  code: string;
}

export interface Plan {
  place: Place;
  engineer: string | null;
  /** From today. */
  day: number;
}

/** The office raises and plans, the engineer works, and then the office changes its mind. */
export type Story = Record<"raised" | "worked" | "revised" | "late", Intent[]> & { id: string };

const TEMPLATE: Form = {
  name: "Wartung – annual",
  version: 1,
  items: [
    { label: "Isolated and made safe", is_required: true },
    { label: "Flue and seals", kind: "verdict" },
    { label: "CO₂", kind: { number: { unit: "%", min: 8 * UNIT, max: 10 * UNIT } } },
    { label: "Advice given", kind: "text" },
    { label: "Condition", kind: { choice: ["Good", "Worn", "Défectueux"] } },
    { label: "Data plate", kind: "photo" },
  ],
};

let counter = 0;

/** Without a `unit`, it creates one. */
export function act(action: unknown, unit?: string, doneMs = Date.now()): Intent {
  return { ...intent(++counter, action, unit), done_ms: Math.min(doneMs, Date.now()) };
}

export function newRecord(record: unknown, properties: object): Intent {
  return act({ create_record: { record, properties } });
}

export function newTemplate(name: string): Intent {
  return newRecord({ template: { items: TEMPLATE.items } }, { name });
}

/** The intents that make a site with one asset. */
export function newSite(dice: Dice, customer: string): { place: Place; intents: Intent[] } {
  const properties = {
    name: `${dice.name()} House`,
    address: dice.address(),
    hazards: dice.prose(),
  };
  const [site, asset] = [newRecord({ site: { customer } }, properties), randomUUID()];
  const plate = { name: dice.words(2), make: dice.name(), serial: `SN-${dice.below(1e9)}` };
  const fitted = act({ add_asset: { asset, properties: plate } }, site.id);
  return { place: { site: site.id, asset }, intents: [site, fitted] };
}

export function scheduleOn(dice: Dice, day: number): Schedule {
  const start_ms = new Date(Date.now() + day * DAY_MS).setHours(7 + dice.below(10), 0, 0, 0);
  return { start_ms, minutes: 30 * (1 + dice.below(4)) };
}

export function story(dice: Dice, { place, engineer, day }: Plan, parts: Part[]): Story {
  const schedule = scheduleOn(dice, day);
  const details = {
    title: dice.words(2 + dice.below(8)),
    customer: dice.name(),
    address: dice.address(),
    description: dice.prose(),
    reference: `WO-${dice.below(1e9)}`,
  };
  const create = {
    details,
    place,
    engineer,
    schedule,
    checklist: TEMPLATE,
    is_urgent: dice.oneIn(40),
  };
  const creation = act({ create }, undefined, schedule.start_ms - 7 * DAY_MS);
  const { id } = creation;
  const on = (actions: unknown[]): Intent[] => actions.map((it) => act(it, id, schedule.start_ms));
  const told: Story = { id, raised: [creation], worked: [], revised: [], late: [] };
  if (!engineer) return told;
  const step = (step: unknown, visit = id): unknown => ({ step: { visit, step } });
  const note = (): unknown => ({ add_note: { text: dice.prose() } });
  if (day < 0) {
    told.worked = on([
      step("start_work"),
      ...findings(dice, id, schedule, parts),
      note(),
      step("complete"),
    ]);
    for (let visits = dice.oneIn(5) ? 1 + dice.below(3) : 0; visits > 0; visits--) {
      const visit = act({ add_visit: { engineer, schedule: scheduleOn(dice, day + visits) } }, id);
      told.raised.push(visit);
      if (day + visits < 0) told.worked.push(...on([note(), step("complete", visit.id)]));
    }
  } else if (dice.oneIn(10)) {
    // The step is rejected, and the note is flagged for the office.
    told.revised = on([{ cancel: { reason: dice.words(5) } }]);
    told.late = on([step("start_work"), note()]);
  }
  return told;
}

function findings(dice: Dice, checklist: string, { start_ms }: Schedule, parts: Part[]): unknown[] {
  const values = [
    "done",
    { verdict: dice.oneIn(10) ? "fail" : "pass" },
    { number: 7 * UNIT + dice.below(4 * UNIT) },
  ];
  const used = (): unknown => ({
    part: dice.favourite(parts),
    quantity: (1 + dice.below(3)) * UNIT,
  });
  return [
    ...values.map((value, item) => ({ answer: { at: { checklist, item }, value } })),
    ...Array.from({ length: dice.below(3) }, () => ({ add_part: used() })),
    { add_time: { activity: "work", span: { start_ms, end_ms: start_ms + HOUR_MS } } },
  ];
}
