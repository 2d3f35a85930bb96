/** The files that the office brings to a firm. */

import { randomUUID } from "node:crypto";
import { ENGINEER } from "../../support/api.ts";
import { Records } from "../../support/records.ts";
import { Dice } from "./dice.ts";
import type { Firm } from "./firm.ts";

const ROWS = 200;

/** Other jobs for each `name`. Every tenth also names an asset, and so creates a site. */
export function jobsFile(name: string): string {
  const dice = new Dice(name);
  const row = (n: number): string[] => [
    dice.words(5),
    dice.name(),
    dice.address(),
    n % 10 === 0 ? dice.words(2) : "",
    dice.prose(),
  ];
  const lines = Array.from({ length: ROWS }, (_, n) => `"${row(n).join('","')}"\n`);
  return `Title,Customer,Address,Asset,Description\n${lines.join("")}`;
}

/** A day's work, from a device that cannot sync. */
export async function unsentFile({ server, dayOfWork }: Firm): Promise<string> {
  return JSON.stringify({
    format: "jobsheet-unsent-work/1",
    firm: server.sql<{ id: string }>("SELECT id FROM firm")[0]?.id,
    user: new Records(server).userId(ENGINEER),
    device: randomUUID(),
    waiting: (await dayOfWork()).map((intent) => ({ title: "", intent, is_withdrawing: false })),
    rejected: [],
    unreadable: [],
  });
}
