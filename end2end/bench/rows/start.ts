/** Starting with no signal. */

import { contest, type Entry, isEntered, JOBSHEET, type Standings } from "../contest.ts";
import { profiles } from "../options.ts";
import { synced } from "../ours/firm.ts";
import { coldStart } from "../ours/sync.ts";
import { type Peer, POUCHDB, RAW_PACKED, RAW_ROWS, RXDB } from "../peers/peer.ts";
import type { Profile } from "../profiles.ts";
import { record } from "../report.ts";
import type { States } from "../scene.ts";
import { JOBS, MANY_JOBS } from "../workload.ts";

const STARTERS = [RAW_ROWS, RAW_PACKED, RXDB, POUCHDB].filter(isEntered);
const LARGE_STARTERS = [RAW_PACKED].filter(isEntered);

function states(jobs: number, peers: Peer[]): States {
  return () => [synced(jobs), ...peers.map((peer) => peer.toStart(jobs))];
}

export const coldStartStates = states(JOBS, STARTERS);
export const largeColdStartStates = states(MANY_JOBS, LARGE_STARTERS);

async function race(
  name: string,
  profile: Profile,
  jobs: number,
  peers: Peer[],
): Promise<Standings> {
  const standings = await contest(`cold start with ${jobs}`, profile, [
    [JOBSHEET, () => coldStart(profile, jobs)],
    ...peers.map((peer): Entry => [peer, () => peer.coldStart(profile, jobs)]),
  ]);
  const reference = standings.of(RAW_PACKED, "first");
  record(`${name}, first screen, ms`, standings.ours("first"), { reference, times: 2 });
  standings.show(`${name}, first screen, ms`, "first");
  standings.show(`${name}, all searchable, ms`, "all");
  return standings;
}

export async function measureColdStart(): Promise<void> {
  for (const profile of profiles) {
    const name = `Cold start with 10,000 jobs, ${profile.name}`;
    const standings = await race(name, profile, JOBS, STARTERS);
    const reference = standings.bestPeer("all");
    record(`${name}, all searchable, ms`, standings.ours("all"), { reference, times: 1 / 2 });
  }
}

export async function measureLargeColdStart(): Promise<void> {
  for (const profile of profiles) {
    await race(`Cold start with 100,000 jobs, ${profile.name}`, profile, MANY_JOBS, LARGE_STARTERS);
  }
}
