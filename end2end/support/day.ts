/** Playwright's `test`, with the demo firm's working day already under way. */

import { Caller, DISPATCHER, ENGINEER, type Job } from "./api.ts";
import { App } from "./app.ts";
import type { Device } from "./device.ts";
import { test as base } from "./fixtures.ts";
import { Records } from "./records.ts";

export { expect } from "./fixtures.ts";

interface Day {
  records: Records;
  /** The dispatcher, with no browser. */
  office: Caller;
  /** The engineer's device. */
  phone: Device;
  /** The engineer's open jobs, today's first. */
  jobs: Job[];
  /** The first of them. */
  job: Job;
  /** The engineer's app, up to date and open at `job`. */
  app: App;
}

export const test = base.extend<Day>({
  // Always made, and first, so that its audit trail covers the whole test.
  records: [({ server }, use) => use(new Records(server)), { auto: true }],
  office: async ({ server }, use) => use(await Caller.signIn(server, DISPATCHER)),
  phone: async ({ newDevice }, use) => use(await newDevice()),
  jobs: ({ records }, use) => use(records.openJobs(ENGINEER)),
  job: ({ jobs }, use) => use(jobs[0] as Job),
  app: async ({ phone, job }, use) => {
    const app = await App.install(phone, ENGINEER);
    await app.openJob(job.details.title);
    await use(app);
  },
});
