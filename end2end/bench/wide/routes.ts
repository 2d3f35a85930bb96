/** Every HTTP route, from the request until the last byte of its reply, which is not decoded. */

import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { DISPATCHER, ENGINEER } from "../../support/api.ts";
import { SYNC_PATH } from "../../support/exchange.ts";
import { decompress, parseJson, type Reply } from "../../support/http.ts";
import { Records } from "../../support/records.ts";
import type { Server } from "../../support/server.ts";
import { photo } from "../../support/photos.ts";
import { unsentFile } from "./files.ts";
import { type Firm, PASSWORD, submit } from "./firm.ts";
import { run } from "./program.ts";
import { type Manner, type Timings, timed } from "./timings.ts";

export const ADMIN = "admin@example.com";

/** A sync request that the app made, to be sent again. */
export interface Sent {
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

type Headers = http.IncomingHttpHeaders;

/** `line` is a method and a path. Throws unless the reply is a 200. */
async function ask({ port }: Server, line: string, more: Headers, body?: unknown): Promise<Reply> {
  const [method, path] = line.split(" ");
  const headers = {
    "accept-encoding": "gzip, br",
    "content-type": "application/json",
    "x-jobsheet": "1",
    ...more,
  };
  const request = http.request({ host: "127.0.0.1", port, method, path, headers });
  request.end(body instanceof Buffer ? body : JSON.stringify(body));
  const [incoming] = (await once(request, "response")) as [http.IncomingMessage];
  if (incoming.headers["content-type"]?.startsWith("text/event-stream")) {
    incoming.destroy();
    return { status: 200, headers: incoming.headers, body: Buffer.alloc(0) };
  }
  const reply = {
    status: incoming.statusCode ?? 0,
    headers: incoming.headers,
    body: await buffer(incoming),
  };
  if (reply.status !== 200)
    throw new Error(`${line}: ${reply.status} ${String(decompress(reply).body)}`);
  return reply;
}

async function signIn(server: Server, email: string): Promise<Headers> {
  const reply = await ask(server, "POST /api/session", {}, { email, password: PASSWORD });
  const { firm, user } = parseJson(reply) as { firm: string; user: { id: string } };
  const cookie = reply.headers["set-cookie"]?.map((line) => line.split(";")[0]).join("; ");
  return { cookie, "x-jobsheet-user": `${firm}/${user.id}` };
}

/** Creates `ADMIN`. */
export function timeSetUp({ server }: Firm, timings: Timings): Promise<void> {
  const token = [...server.output.matchAll(/\/setup#(\S+)/g)].at(-1)?.[1];
  const body = {
    token,
    firm_name: "Wärme & Söhne",
    name: "Admin",
    email: ADMIN,
    password: PASSWORD,
  };
  return timings.time("`POST /api/setup`", () => ask(server, "POST /api/setup", {}, body), {
    isOnce: true,
  });
}

/** `syncs` are by what they are for. The job must have a photo by now. */
export async function timeRoutes(
  firm: Firm,
  timings: Timings,
  syncs: Map<string, Sent>,
): Promise<void> {
  const { server } = firm;
  const { buffer: image } = await photo(0, { width: 1_600, height: 1_200, grain: 8 });
  const day = new Date(Date.now() - 86_400_000).toLocaleDateString("sv");
  const [stored = ""] = new Records(server).images(firm.job).keys();
  const values = {
    job: firm.job,
    site: firm.site,
    new: hash("sha256", image),
    digest: stored,
    day,
  };
  /** `make` gives each trial's body, and is not timed. */
  const route = (
    line: string,
    who: Headers,
    make?: (n: number) => unknown,
    manner?: Manner,
  ): Promise<void> => {
    const [pattern = "", remark] = line.split(", ");
    const filled = pattern.replace(/{(\w+)}/g, (_, name: keyof typeof values) => values[name]);
    const trial = async (n: number): Promise<number> => {
      const [headers, body] = [{ "idempotency-key": randomUUID(), ...who }, await make?.(n)];
      return timed(line, () => ask(server, filled, headers, body));
    };
    return timings.sample(`\`${pattern}\`${remark ? `, ${remark}` : ""}`, trial, manner);
  };
  const [admin, engineer] = [await signIn(server, ADMIN), await signIn(server, ENGINEER)];

  for (const path of ["/", "/healthz", "/api/welcome", "/api/v1/openapi.json"])
    await route(`GET ${path}`, {});
  for (const [what, { headers, body }] of syncs) {
    await route(`POST ${SYNC_PATH}, ${what}`, headers, () => body, {
      isBulk: what.includes("first"),
    });
    const { device, cursor } = parseJson({ headers, body }) as Record<string, unknown>;
    if (cursor)
      await route("POST /api/confirmation", { cookie: headers.cookie }, () => ({ device, cursor }));
  }
  await timings.sample(`\`POST ${SYNC_PATH}\`, a day's work`, async () => {
    const intents = await firm.dayOfWork();
    return timed("a day's work", () => submit(firm.engineer, intents));
  });
  await route("PUT /api/jobs/{job}/images/{new}", engineer, () => image);
  for (const path of ["session", "events", "jobs/{job}/images/{digest}"])
    await route(`GET /api/${path}`, engineer);
  for (const path of ["office/undelivered", "office/devices", "admin/staff"])
    await route(`GET /api/${path}`, admin);

  const invitee = (): object => ({
    name: "Sam",
    email: `${randomUUID()}@example.com`,
    role: "engineer",
  });
  await route("POST /api/admin/invitations", admin, invitee);
  await route("POST /api/join", {}, async () => {
    const invited = await ask(server, "POST /api/admin/invitations", admin, invitee());
    return { token: (parseJson(invited) as { token: string }).token, password: PASSWORD };
  });
  await route("POST /api/admin/access", admin, (n) => ({
    set_role: { user: firm.colleague, role: n === 1 ? "dispatcher" : "engineer" },
  }));
  await route("POST /api/admin/unsent", admin, async () => Buffer.from(await unsentFile(firm)));

  const token = await run(server.folder, [
    "token",
    "create",
    "--name",
    "wide",
    "--email",
    DISPATCHER,
  ]);
  const system = { authorization: `Bearer ${String(token).trim()}` };
  for (const path of [
    "jobs",
    "jobs?q=pump+valve, common words",
    "jobs?q=nowhere, a word that no job has",
    ...["", "/audit", "/photos", "/images/{digest}"].map((rest) => `jobs/{job}${rest}`),
    ...["rejections", "records", "records/{site}", "people", "emails", "changes"],
    ...["jobs", "time", "parts"].map((sheet) => `export/${sheet}?from={day}&to={day}`),
  ]) {
    await route(`GET /api/v1/${path}`, system);
  }
  await route("GET /api/v1/export/jobs", system, undefined, { isBulk: true });
  await route("POST /api/v1/intents", system, () => ({
    unit: firm.job,
    action: { add_note: { text: "Noted" } },
  }));

  await route("POST /api/session", {}, () => ({ email: ADMIN, password: PASSWORD }));
  await route("PUT /api/session/password", admin, () => ({ current: PASSWORD, new: PASSWORD }));
  await route("DELETE /api/session", engineer, undefined, { isOnce: true });
}
