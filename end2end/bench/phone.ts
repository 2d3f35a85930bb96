/** An engineer's phone with many jobs. Importing this module measures it. */

import type { Page } from "@playwright/test";
import { Caller, DISPATCHER, ENGINEER, intent } from "../support/api.ts";
import { App, SYNCED, WAITING } from "../support/app.ts";
import { Device } from "../support/device.ts";
import { carriesIntents, SYNC_PATH } from "../support/exchange.ts";
import { holdReply, noSignal } from "../support/faults.ts";
import { freeze, thaw } from "../support/freeze.ts";
import type { Interception } from "../support/link.ts";
import { IMAGE_PATH } from "../support/photos.ts";
import { Records } from "../support/records.ts";
import { Server } from "../support/server.ts";
import { rawPresses, roundTrip } from "./floors.ts";
import { jobCount, seed, TAPS } from "./options.ts";
import { type Drain, drain, queue } from "./outbox.ts";
import { addPhotos, MOST_GROWTH_MB } from "./photos.ts";
import { byScript, byTouch } from "./presses.ts";
import { median, percentile, record } from "./report.ts";
import { coldStart, type Filling, firstSync, keystrokes, taps } from "./screens.ts";
import { addStopwatch, lap } from "./stopwatch.ts";
import { fileWrites, logReadCost, openHealth, recoverySpan, signOut } from "./upkeep.ts";
import { makeJobs } from "./workload.ts";

const LATENCY_MS = 150;
const QUEUED = 1_000;
const REPEATS = 5;
const PARTS = 20_000;

const server = await Server.create();
const device = await Device.create(server);
const records = new Records(server);
const engineer = records.userId(ENGINEER);
let [made, tapped] = [0, 0];
const nextJobs = (count: number, owner = engineer): ReturnType<typeof makeJobs> =>
  makeJobs(seed, (made += count) - count, count, owner);

function jobsHeld(): number {
  const query =
    "SELECT COUNT(*) AS n FROM feed JOIN jobs ON id = unit_id WHERE audience = ? AND present";
  return server.sql<{ n: number }>(query, engineer)[0]?.n ?? 0;
}

async function measureFirstSync(): Promise<App> {
  await addStopwatch(device.context);
  const app = await App.open(device);
  await app.untilCached();
  device.link.latencyMs = LATENCY_MS;
  const { firstRowsMs, allMs } = await firstSync(app, ENGINEER, jobsHeld());
  record("sign-in until today's jobs show, ms", firstRowsMs);
  record("sign-in until all jobs are stored, ms", allMs);
  await app.untilUpToDate();
  return app;
}

async function measurePush(app: App, office: Caller): Promise<void> {
  const [job] = records.openJobs(ENGINEER).filter(({ details }) => details.access_notes);
  if (!job) throw new Error("The demo has no open job");
  await app.tab.goto(`/jobs/${job.id}`);
  await app.untilUpToDate();
  const samples = [];
  for (let n = 0; n < 4 * REPEATS; n++) {
    const [text, startMs] = [`Pushed ${n}.`, performance.now()];
    await office.act(job.id, { add_note: { text } });
    await app.tab.evaluate((text) => window.stopwatch.seen(".timeline", text), text);
    samples.push(performance.now() - startMs);
  }
  record("an office change reaches an open app, worst ms", Math.max(...samples), { target: 1_000 });
}

/** The worst case: the leader holds both locks, and its reply is on the way. */
async function measureTakeover(app: App): Promise<void> {
  const second = await App.open(device, app.tab.url());
  await second.untilUpToDate();
  const held = holdReply();
  device.link.interceptOnce(carriesIntents, held);
  await app.addNote("In flight");
  await held.reached;
  await second.tab.evaluate((text) => window.stopwatch.seen(".job-head .badge", text), WAITING);
  await freeze(app.tab);
  const startMs = performance.now();
  await second.tab.evaluate((text) => window.stopwatch.seen(".job-head .badge", text), SYNCED);
  record("a tab takes over from a frozen leader, ms", performance.now() - startMs, {
    target: 10_000,
  });
  held.release();
  await second.tab.close();
  await thaw(app.tab);
  await app.untilUpToDate();
}

async function measureTaps(app: App, queued: string): Promise<void> {
  for (const [how, press, target] of [
    ["click", byScript, 16],
    ["touch", byTouch, undefined],
  ] as const) {
    const { opens, badges } = await taps(app, press, (tapped += TAPS) - TAPS, TAPS);
    const reference = percentile(await rawPresses(device, press, TAPS), 0.95);
    record(`${how} until the stored badge, ${queued}, p95 ms`, percentile(badges, 0.95), {
      reference,
      target,
    });
    if (press === byScript) record(`opening a job, ${queued}, p95 ms`, percentile(opens, 0.95));
  }
}

async function recordDrain(
  app: App,
  how: string,
  result: Drain,
  mostRequests: number,
): Promise<void> {
  record(`drain 1,000 ${how}, ms`, result.ms, { reference: await roundTrip(app.tab) });
  record(`drain 1,000 ${how}, requests`, result.requests, { target: mostRequests });
  record(`drain 1,000 ${how}, requests with intents`, result.requestsWithIntents, { target: 1 });
}

async function measureOutbox(app: App): Promise<void> {
  // Not `cut`, as the floor's own page has to load.
  const loseSignal = (): Interception => device.link.intercept(SYNC_PATH, noSignal);
  let outage = loseSignal();
  await measureTaps(app, "short queue");
  outage.remove();
  await app.syncNow();
  await app.untilUpToDate();

  await device.context.setOffline(true);
  await queue(app, nextJobs(QUEUED));
  await app.go("Jobs");
  const direct = await drain(app, device, () => device.context.setOffline(false));
  await recordDrain(app, "on coming online", direct, 2);
  record("drain 1,000, upload kB", direct.uploadBytes / 1_000);

  // The browser is told nothing, so the app has to find out with a probe.
  device.link.cut();
  await queue(app, nextJobs(QUEUED));
  await app.go("Sync");
  const probed = await drain(app, device, async () => {
    device.link.restore();
    await app.button("Sync now").dispatchEvent("click");
  });
  await recordDrain(app, "after a probe", probed, 2);

  outage = loseSignal();
  await queue(app, nextJobs(QUEUED));
  await measureTaps(app, "1,000 queued");
  outage.remove();
  await app.untilUpToDate();
}

async function measureVisit(app: App, office: Caller): Promise<void> {
  const parts = nextJobs(PARTS).map(({ details }, n) => ({ name: details.title, code: `P-${n}` }));
  await office.createRecords("part", parts);
  const job = records.openJobs(ENGINEER).find(({ checklists }) => checklists[0]?.form.name);
  if (!job) throw new Error("The demo has no job with a template");
  await app.tab.goto(`/jobs/${job.id}`);
  await app.untilUpToDate();
  const typed = await keystrokes(app, "Part", ["renew hoist", "p-1999"]);
  record("catalogue keystroke with 20,000 parts, p95 ms", percentile(typed, 0.95));

  const outage = device.link.intercept(IMAGE_PATH, noSignal);
  const { fileBytes, samplesMs, growthMb } = await addPhotos(app, device);
  record("a 12-megapixel file, MB", fileBytes / 1e6);
  record("it is stored and shown, median ms", median(samplesMs));
  record("it is stored and shown, worst of 60 ms", Math.max(...samplesMs), { target: 1_000 });
  record("memory from photo 10 to 60 as uploads fail, MB", growthMb, { target: MOST_GROWTH_MB });

  const report = app.tab.getByRole("link", { name: "Report and signatures" });
  const ready: [string, string] = [".page-head:has(+ .report figure:last-child img)", "Print"];
  record(
    "its report is ready to print, ms",
    await lap(app.tab, "click", ready, () => byScript(report)),
  );
  outage.remove();
  await app.go("Sync");
  const sync = (): Promise<void> => byScript(app.button("Sync now"));
  record("its 60 photos upload, ms", await lap(app.tab, "click", [".banner", "Up to date"], sync), {
    reference: await roundTrip(app.tab),
  });
}

async function measureUpkeep(app: App): Promise<void> {
  record("storing, checking and removing a 3 MB file, ms", median(await fileWrites(app)));
  record("opening /health with a full log, ms", await openHealth(app));
}

async function measureColdStart(): Promise<App> {
  device.link.cut();
  const [runs, spans] = [[] as Filling[], [] as number[]];
  const opened = (): App => new App(device.tabs[0] as Page);
  for (let n = 0; n < REPEATS; n++) {
    runs.push(await coldStart(device, jobsHeld()));
    spans.push(await recoverySpan(opened().tab));
  }
  record("cold start offline until the first rows, ms", median(runs.map((run) => run.firstRowsMs)));
  record("cold start offline until all are loaded, ms", median(runs.map((run) => run.allMs)));
  const addedMs = median(spans) + (await logReadCost(opened().tab));
  record("recovery's share of that, with a full log and nothing open, ms", addedMs, { target: 5 });
  return opened();
}

async function measureCommit(office: Caller): Promise<void> {
  for (const size of [1, QUEUED]) {
    const samples = [];
    for (let n = 0; n < REPEATS; n++) {
      const batch = nextJobs(size, records.userId(DISPATCHER)).map((create, at) =>
        intent(at + 1, { create }),
      );
      const startMs = performance.now();
      const response = await office.push(batch);
      if (!(await response.text()).includes('"applied"')) throw new Error("The batch was refused");
      samples.push(performance.now() - startMs);
    }
    record(`HTTP commit of ${size.toLocaleString("en")}, ms`, median(samples));
  }
}

try {
  const office = await Caller.signIn(server, DISPATCHER);
  await office.create(nextJobs(jobCount));
  const app = await measureFirstSync();
  const typed = await keystrokes(app, "Search jobs", ["repair chiller", "07700 9001", "quomar"]);
  record("search keystroke, p95 ms", percentile(typed, 0.95));
  await measurePush(app, office);
  await measureTakeover(app);
  await measureOutbox(app);
  await measureVisit(app, office);
  await measureUpkeep(app);
  record("sign-out offline until the sign-in page, ms", await signOut(await measureColdStart()));
  await measureCommit(office);
} finally {
  await device.dispose();
  await server.dispose();
}
