/** Playwright's `test`, with the demo firm's working day already under way. */

import { Caller, DISPATCHER, ENGINEER, type Job } from "./api.ts";
import { App } from "./app.ts";
import { CrashPoints } from "./crash-points.ts";
import type { Device } from "./device.ts";
import { test as base } from "./fixtures.ts";
import { Records } from "./records.ts";
import { Release, TEST_APP } from "./release.ts";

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
  /** `test.use({ testBuild: true })` gives the phone the build with crash points. */
  testBuild: boolean;
  points: CrashPoints;
}

let testRelease: Promise<Release> | undefined;

export function theTestBuild(): Promise<Release> {
  return (testRelease ??= Release.create("test", { from: TEST_APP }));
}

export const test = base.extend<Day>({
  // Always made, and first, so that its audit trail covers the whole test.
  records: [({ server }, use) => use(new Records(server)), { auto: true }],
  office: async ({ server }, use) => use(await Caller.signIn(server, DISPATCHER)),
  testBuild: [false, { option: true }],
  phone: async ({ newDevice, testBuild }, use) => {
    const phone = await newDevice();
    if (testBuild) (await theTestBuild()).serve(phone.link);
    await use(phone);
  },
  points: ({ phone }, use) => use(new CrashPoints(phone.link)),
  jobs: ({ records }, use) => use(records.openJobs(ENGINEER)),
  job: ({ jobs }, use) => use(jobs[0] as Job),
  app: async ({ phone, job }, use) => {
    const app = await App.install(phone, ENGINEER);
    await app.openJob(job.details.title);
    await use(app);
  },
});
