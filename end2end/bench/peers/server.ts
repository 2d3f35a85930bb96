/**
 * The peers' pages and the least server that each can sync with. It has a process of its own, so
 * that its work does not hold up the wire. It takes the benchmark's own options.
 */

import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import servePouch from "express-pouchdb";
import PouchDB from "pouchdb-node";
import { once } from "../once.ts";
import { peerJobs } from "./jobs.ts";
import type { PeerJob } from "./page/shell.ts";

const COMPRESS_FROM_BYTES = 1_024;
/** The pages start from the browser's cache when there is no signal. */
const CACHED = { "cache-control": "max-age=86400, immutable" };

const Pouch = PouchDB.defaults({ prefix: process.cwd() + path.sep });
const pouch = servePouch(Pouch, { mode: "minimumForPouchDB" });
const received = new Set<string>();

const jobsOf = once((count: number) => peerJobs(0, count).sort((a, b) => (a.id < b.id ? -1 : 1)));

const fillPouch = once((count: number) =>
  new Pouch(`jobs-${count}`).bulkDocs(jobsOf(count).map(({ id, ...job }) => ({ _id: id, ...job }))),
);

const bundle = once(async (name: string) => {
  const { outputFiles } = await build({
    entryPoints: [path.join(import.meta.dirname, "page", `${name}.ts`)],
    bundle: true,
    minify: true,
    write: false,
    define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
  });
  return outputFiles[0]?.contents;
});

const CALLS: Record<string, (body: never) => unknown> = {
  "/call/push": (jobs: PeerJob[]) => jobs.forEach(({ id }) => received.add(id)),
  "/call/pull": ({ count, from = 0, limit = count }: Record<string, number> & { count: number }) =>
    jobsOf(count).slice(from, from + limit),
  // The rest are the benchmark's own, and are not timed.
  "/call/stock": (count: number) => jobsOf(count).length,
  "/call/stock-pouchdb": (count: number) => fillPouch(count).then(() => count),
  "/call/take-received": () => {
    const { size } = received;
    received.clear();
    return size;
  },
};

async function answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
  const url = request.url ?? "";
  const [, name, kind] = /^\/([a-z-]+)\.(html|js)$/.exec(url) ?? [];
  if (name && kind === "html") {
    const head =
      '<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">';
    response.writeHead(200, { ...CACHED, "content-type": "text/html" });
    response.end(`<!doctype html>${head}<ul></ul><script src="/${name}.js"></script>`);
  } else if (name) {
    const script = await bundle(name);
    response.writeHead(200, { ...CACHED, "content-type": "text/javascript" }).end(script);
  } else if (CALLS[url]) {
    const reply = JSON.stringify((await CALLS[url]((await json(request)) as never)) ?? null);
    response.setHeader("content-type", "application/json");
    if (reply.length < COMPRESS_FROM_BYTES) response.end(reply);
    else response.setHeader("content-encoding", "gzip").end(gzipSync(reply));
  } else {
    pouch(request, response);
  }
}

const server = http.createServer((request, response) => void answer(request, response));
// Closing an idle connection could race with a request on it.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
process.on("disconnect", () => process.exit());
