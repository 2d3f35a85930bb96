/** The workload's jobs, as the peers hold them. */

import { randomUUID } from "node:crypto";
import { makeJobs } from "../workload.ts";
import type { PeerJob } from "./page/shell.ts";

const ENGINEER = randomUUID();

/** Such as 2027-01-04, in local time. */
export function dayOf(ms: number): string {
  return new Date(ms).toLocaleDateString("sv");
}

/** Each id is a random UUID, as Jobsheet's are. The day before it spares a peer an index. */
export function peerJobs(first: number, count: number): PeerJob[] {
  return makeJobs(first, count, ENGINEER).map((job) => ({
    id: `${dayOf(job.schedule?.start_ms ?? NaN)}/${randomUUID()}`,
    ...job,
  }));
}
