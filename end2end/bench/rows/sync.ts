/** Draining the outbox, and the first sync. */

import { contest, type Entry, isEntered, JOBSHEET } from "../contest.ts";
import { profiles } from "../options.ts";
import { installed, queued } from "../ours/firm.ts";
import * as ours from "../ours/sync.ts";
import { POUCHDB, RAW_PACKED, RAW_ROWS, RXDB, WORKBOX } from "../peers/peer.ts";
import { FIELD } from "../profiles.ts";
import { record } from "../report.ts";
import type { States } from "../scene.ts";
import { JOBS } from "../workload.ts";

const DRAINERS = [RAW_ROWS, RXDB, POUCHDB, WORKBOX].filter(isEntered);
const SYNCERS = [RAW_ROWS, RAW_PACKED, RXDB, POUCHDB].filter(isEntered);

export const drainStates: States = () => [queued(0), ...DRAINERS.map((peer) => peer.toDrain())];
export const firstSyncStates: States = () => [
  installed(JOBS),
  ...SYNCERS.map((peer) => peer.toSync()),
];

export async function measureDrain(): Promise<void> {
  for (const profile of profiles) {
    const standings = await contest("drain", profile, [
      [JOBSHEET, () => ours.drain(profile, "online")],
      [JOBSHEET, () => ours.drain(profile, "probe")],
      ...DRAINERS.map((peer): Entry => [peer, () => peer.drain(profile)]),
    ]);
    const [name, reference] = [
      `Drain 1,000 new jobs, ${profile.name}`,
      standings.bestPeer("online"),
    ];
    const times = profile === FIELD ? 1 / 4 : 1;
    record(`${name}, ms`, standings.ours("online"), { reference, times });
    record(`${name}, after a probe, ms`, standings.ours("probe"), { reference });
    const requests = Math.max(standings.ours("onlineRequests"), standings.ours("probeRequests"));
    record(`${name}, requests with any check or probe`, requests, { target: 2 });
    standings.show(`${name}, ms`, "online");
    standings.show(`${name}, kB sent`, "onlineKb");
  }
}

export async function measureFirstSync(): Promise<void> {
  for (const profile of profiles) {
    const standings = await contest("first-sync", profile, [
      [JOBSHEET, () => ours.firstSync(profile)],
      ...SYNCERS.map((peer): Entry => [peer, () => peer.firstSync(profile)]),
    ]);
    const name = `First sync of 10,000 jobs, ${profile.name}`;
    const [reference, all] = [standings.of(RAW_PACKED, "all"), standings.ours("all")];
    const [today, whole] = profile === FIELD ? [0.11, 0.94] : [0.75, 1.4];
    record(`${name}, until today's show, ms`, standings.ours("today"), { reference, times: today });
    record(`${name}, until all are stored, ms`, all, { reference, times: whole });
    const best = standings.bestPeer("all");
    record(`${name}, against the best peer, ms`, all, { reference: best, times: 1 });
    record(`${name}, signing in before it, ms`, standings.ours("signIn"));
    standings.show(`${name}, ms`, "all");
    standings.show(`${name}, kB received`, "kb");
  }
}
