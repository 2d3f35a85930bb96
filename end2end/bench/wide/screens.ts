/** Every screen that `support/tour.ts` stops at. */

import { ENGINEER } from "../../support/api.ts";
import { WAITING } from "../../support/app.ts";
import { photos } from "../../support/photos.ts";
import { Transfer } from "../../support/transfer.ts";
import { lap, type Sight } from "../stopwatch.ts";
import { jobsFile } from "./files.ts";
import { type Firm, PASSWORD } from "./firm.ts";
import { ADMIN, type Sent } from "./routes.ts";
import { type Move, Seat } from "./seat.ts";
import type { Timings } from "./timings.ts";

const ONCE = { isOnce: true };
const ROW: Sight = [".jobs li", ""];
const UP_TO_DATE: Sight = [".banner", "Up to date"];
const LIST: Move = ["/", ...ROW];
const SYNC: Move = ["/sync", "h1", "Sync"];

const press = (text: string): { click: Sight } => ({ click: ["main :is(a, button)", text] });
const titled = (path: string, title: string): Move => [path, "h1", title];
const listed = (label: string): Sight => [`[aria-label="${label}"] li`, ""];
const opening = (job: string): Move => [`/jobs/${job}`, ...listed("Earlier visits")];

/** Resolves to sync requests that the two devices made, by what they were for. */
export async function timeScreens(firm: Firm, timings: Timings): Promise<Map<string, Sent>> {
  const syncs = new Map<string, Sent>();
  for (const [screen, email, whose, walk] of [
    ["phone", ENGINEER, "an engineer's", phone],
    ["desktop", ADMIN, "the office's", office],
  ] as const) {
    await using stack = new AsyncDisposableStack();
    const seat = await Seat.take(stack, firm.server, screen, timings);
    await begin(seat, email);
    const [first] = seat.syncs;
    await walk(seat, firm);
    await seat.make(SYNC, [press("Sync now"), ...UP_TO_DATE]);
    const last = seat.syncs.findLast(({ body }) => body.length < 1_000);
    if (!first || !last) throw new Error("The app did not sync");
    syncs.set(`${whose} first request`, first).set(`${whose} with little new`, last);
  }
  return syncs;
}

async function begin(seat: Seat, email: string): Promise<void> {
  const { app } = seat;
  await seat.load("sign-in page, first visit", ["/", "h1", "Welcome back"], ONCE);
  await app.untilCached();
  const signIn = (): Promise<number> =>
    lap(app.tab, "submit", UP_TO_DATE, () => app.signIn(email, PASSWORD));
  await seat.sample("signing in, until up to date", signIn, { ...ONCE, isBulk: true });
  await seat.load("a start, until the first jobs", ["/", ...ROW]);
  await seat.load("a start, until up to date", ["/", ...UP_TO_DATE], { isBulk: true });
}

/** What both have. */
async function common(seat: Seat, { job, site }: Firm): Promise<void> {
  await seat.screen("jobs", LIST);
  await seat.screen("all jobs", LIST, [
    { click: [".tabs button", "All"] },
    ".tabs button:last-child[aria-pressed=true]",
    "",
  ]);
  await seat.sample("searching the jobs", async () => {
    const type = (text: string): { type: Sight } => ({ type: ["input[type=search]", text] });
    const ms = await seat.make(LIST, [type("nowhere"), "main:not(:has(.jobs li))", ""]);
    await seat.make([type(""), ...ROW]);
    return ms;
  });
  await seat.screen("job", opening(job));
  await seat.screen("report", [
    `/jobs/${job}/report`,
    ".page-head:has(+ .report figure img)",
    "Print",
  ]);
  await seat.screen("edit job", [`/jobs/${job}/edit`, "form.stack", "Save changes"]);
  await seat.screen("new job", titled("/jobs/new", "New job"));
  await seat.screen("site", [`/records/${site}`, ...listed("Earlier visits")]);
  await seat.screen("sync", SYNC);
  await seat.screen("account", SYNC, titled("/account", "Account"));
  await seat.screen("health", ["/health", "main dl", ""]);
}

async function phone(seat: Seat, firm: Firm): Promise<void> {
  const { app } = seat;
  const { job, otherJob } = firm;
  await seat.make(opening(job));
  await app.visit.addPhotos(await photos(1, 3));
  await app.untilUpToDate();
  await common(seat, firm);
  await seat.screen("earlier visit", opening(job), [
    { click: [".past-visits summary", ""] },
    ".past-visits details .stack",
    "",
  ]);
  await seat.screen("photo", opening(job), [{ click: [".photos button", ""] }, ".viewer img", ""]);
  await seat.screen(
    "signing",
    [`/jobs/${job}/report`, ".report", ""],
    [press("Customer signs"), ".pad", ""],
  );

  seat.wire.cut();
  await seat.make(opening(otherJob), [press("Start work"), ".job-head .badge", WAITING]);
  const second: Move = [press("Start work"), "main", "2 timers are running"];
  await seat.sample("two timers", () => seat.make(SYNC, opening(job), second), ONCE);
  await seat.screen("queue", ["/sync", ...listed("Queue")]);
  seat.wire.connect();
  await app.comeOnline();
  await app.untilUpToDate();
}

async function office(seat: Seat, firm: Firm): Promise<void> {
  await board(seat);
  await common(seat, firm);
  for (const [kind, label] of Object.entries({
    site: "Sites",
    customer: "Customers",
    template: "Checklists",
    part: "Parts",
  })) {
    await seat.screen(`records, ${label.toLowerCase()}`, [
      `/records?kind=${kind}`,
      ...listed(label),
    ]);
  }
  await seat.screen("letterhead", titled("/records", "Records"), [
    press("Letterhead"),
    "h1",
    "Letterhead",
  ]);
  await seat.screen("new template", titled("/records/new/template", "New checklist template"));
  await seat.screen("inbox", ["/inbox", "main:has(.records) .history-job", ""]);
  await seat.screen("search", ["/office/search?q=pump", ".history-job", ""]);
  await seat.screen("trail", [`/office/trail?job=${firm.job}`, ...listed("Audit trail")]);
  await seat.screen("services", ["/office/services", ...listed("Services")]);
  await seat.screen("new service", titled("/office/services?id=new", "New service"));
  await seat.screen("people", ["/office/people", ...listed("People")]);
  await seat.screen("devices", ["/office/devices", ...listed("Devices")]);
  await seat.screen("export", titled("/office/export", "Export"));
  const importing: Move = ["/office/import", "main input[type=file]", ""];
  await seat.screen("import", importing);
  const choose = (): Promise<void> => new Transfer(seat.app).choose(jobsFile("screen"));
  await seat.sample(
    "import, a file's preview",
    () => lap(seat.app.tab, "change", listed("First jobs"), choose),
    ONCE,
  );
}

async function board(seat: Seat): Promise<void> {
  const card: Sight = [".board-lines .visit", ""];
  const day: Move = ["/board", ...card];
  // This also loads the office's module, so that no later move reloads the page.
  await seat.load("a start at the board", ["/board", ...card], { isBulk: true });
  await seat.make([press("Today"), ...UP_TO_DATE]);
  await seat.screen("board", day);
  await seat.screen("board, a week", day, [press("Week"), ".board-grid.week .visit", ""]);
  await seat.screen("board, moving a visit", day, [
    { click: [".board-lines .visit button", ""] },
    ".board-dialog",
    "",
  ]);
  const { tab } = seat.app;
  const wide = tab.viewportSize();
  await tab.setViewportSize({ width: 360, height: 740 });
  await seat.screen("board, narrow", day);
  if (wide) await tab.setViewportSize(wide);
}
