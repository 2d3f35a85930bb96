/** How soon the app answers a finger. */

import { contest, type Entry, type Figures, isEntered, JOBSHEET } from "../contest.ts";
import { profiles } from "../options.ts";
import { ALL_TAB, firmWith, openList, queued, synced } from "../ours/firm.ts";
import { type Action, actions, keystrokes, openings, scrolling } from "../ours/screens.ts";
import { POUCHDB, RAW_ROWS, RXDB, WORKBOX } from "../peers/peer.ts";
import { FRAME_MS } from "../presses.ts";
import { profiled } from "../profiler.ts";
import { DESK, FIELD, type Profile } from "../profiles.ts";
import { median, percentile, record } from "../report.ts";
import { type States, visit } from "../scene.ts";
import { JOBS, QUEUED } from "../workload.ts";

const ACTIONS = 40;
const OPENINGS = 20;
const SEARCHES = ["repair chiller", "07700 9001", "quomar"];

const ACTORS = [RAW_ROWS, RXDB, POUCHDB, WORKBOX].filter(isEntered);

export const actionStates: States = () => [queued(JOBS), ...ACTORS.map((peer) => peer.toAct())];
export const screensStates: States = () => [synced(JOBS)];

async function act(profile: Profile): Promise<Figures> {
  const { ids } = await firmWith(JOBS);
  await using at = await visit(await queued(JOBS), profile);
  await openList(at, JOBS + QUEUED);
  const samples = await profiled(at, "action", profile, () =>
    actions(at.tab, ids.slice(0, ACTIONS)),
  );
  const of = (key: keyof Action): number[] => samples.map((sample) => sample[key]);
  return {
    committed: median(of("committed")),
    badge: percentile(of("badge"), 0.95),
    painted: percentile(of("painted"), 0.95),
  };
}

export async function measureAction(): Promise<void> {
  for (const profile of profiles) {
    // The targets are for a desk, where the libraries are compared too.
    const isJudged = profile === DESK;
    const peers = isJudged ? ACTORS : [RAW_ROWS];
    const standings = await contest("action", profile, [
      [JOBSHEET, () => act(profile)],
      ...peers.map((peer): Entry => [peer, () => peer.act(profile, ACTIONS)]),
    ]);
    const [name, reference] = [`One action, ${profile.name}`, standings.of(RAW_ROWS, "committed")];
    const goals = isJudged ? [{ times: 2 }, { target: 16 }, { target: 2 * FRAME_MS }] : [];
    record(`${name}, committed, median ms`, standings.ours("committed"), {
      reference,
      ...goals[0],
    });
    record(`${name}, badge in the DOM, p95 ms`, standings.ours("badge"), goals[1]);
    record(`${name}, badge painted, p95 ms`, standings.ours("painted"), goals[2]);
    standings.show(`${name}, committed, median ms`, "committed");
  }
}

async function browse(profile: Profile): Promise<Figures> {
  await using at = await visit(await synced(JOBS), profile);
  const app = await openList(at, JOBS);
  const p95 = async (name: string, span: () => Promise<number[]>): Promise<number> =>
    percentile(await profiled(at, name, profile, span), 0.95);
  const search = await p95("search", () => keystrokes(app, "Search jobs", SEARCHES));
  await at.tab.locator(ALL_TAB).click();
  const open = await p95("open", () => openings(at.tab, OPENINGS));
  return { search, open, scroll: await p95("scroll", () => scrolling(at.tab)) };
}

export async function measureScreens(): Promise<void> {
  for (const profile of profiles) {
    const standings = await contest("screens", profile, [[JOBSHEET, () => browse(profile)]]);
    const [unit, goal] = [`${profile.name}, p95 ms`, { target: profile === FIELD ? 50 : 16 }];
    record(`A search keystroke, ${unit}`, standings.ours("search"), goal);
    record(`Opening a job, ${unit}`, standings.ours("open"), goal);
    record(`A frame of scrolling 10,000 rows, ${unit}`, standings.ours("scroll"), goal);
  }
}
