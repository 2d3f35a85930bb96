/** How soon an open app hears from the office, and how soon a tab takes over from another. */

import { App, SYNCED, WAITING } from "../../support/app.ts";
import { carriesIntents } from "../../support/exchange.ts";
import { holdReply } from "../../support/faults.ts";
import { freeze, thaw } from "../../support/freeze.ts";
import { patiently } from "../patience.ts";
import { record } from "../report.ts";
import { shows } from "../stopwatch.ts";
import { type Phone, phone } from "./rig.ts";

const PUSHES = 20;
const BADGE = ".job-head .badge";

async function worstPush({ app, office }: Phone, job: string): Promise<number> {
  const samples = [];
  for (let n = 0; n < PUSHES; n++) {
    const [text, startMs] = [`Pushed ${n}.`, performance.now()];
    await office.act(job, { add_note: { text } });
    await shows(app, ".timeline", text);
    samples.push(performance.now() - startMs);
  }
  return Math.max(...samples);
}

/** The worst case: the leader holds both locks, and its reply is on the way. */
async function takeOver({ app, device }: Phone): Promise<number> {
  const second = await App.open(device, app.tab.url());
  await second.untilUpToDate();
  const held = holdReply();
  device.link.interceptOnce(carriesIntents, held);
  await app.addNote("In flight");
  await patiently("the note to be sent", held.reached);
  await shows(second, BADGE, WAITING);
  await freeze(app.tab);
  const startMs = performance.now();
  await shows(second, BADGE, SYNCED);
  const ms = performance.now() - startMs;
  held.release();
  await thaw(app.tab);
  return ms;
}

export async function measureTakeover(): Promise<void> {
  await using rig = await phone();
  const [job = ""] = rig.ids;
  await rig.app.tab.goto(`/jobs/${job}`);
  await rig.app.untilUpToDate();
  const name = "An office change reaches an open app, worst of 20, ms";
  record(name, await worstPush(rig, job), { target: 1_000 });
  record("A tab takes over from a frozen leader, ms", await takeOver(rig), { target: 10_000 });
}
