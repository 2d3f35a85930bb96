/** The parts of the sync exchange that tests look at. `crates/protocol` defines the whole. */

import { decompress, parseJson, type Reply, type Request } from "./http.ts";

export const SYNC_PATH = "/api/sync";
/** Before each part of a page. */
const LENGTH_BYTES = 4;

export interface SyncRequest {
  device: string;
  cursor: string | null;
  intents: { id: string; counter: number; [field: string]: unknown }[];
  [field: string]: unknown;
}

export interface SyncReply {
  cursor: string;
  receipts: { id: string; outcome: unknown }[];
  stall: { id: string; cause: string } | null;
  changes: { reset: boolean; jobs: unknown[]; removed: string[]; more: boolean } | null;
  [field: string]: unknown;
}

export interface Exchange {
  request: SyncRequest;
  /** As on the wire. */
  requestBytes: number;
  /** Absent until the link has answered, and for good if it never does. */
  status?: number;
  /** Present when the answer was a 200 from the server. */
  reply?: SyncReply;
}

/** `undefined` for any other kind of request. */
export function syncRequest(request: Request): SyncRequest | undefined {
  if (request.path !== SYNC_PATH) return undefined;
  const isDealt = request.headers["content-type"] === "application/vnd.jobsheet.dealt";
  const json = isDealt ? { headers: {}, body: gather(decompress(request).body) } : request;
  return parseJson(json) as SyncRequest | undefined;
}

/** Reads a dealt request by docs/protocol.md. */
function gather(dealt: Buffer): Buffer {
  const texts = dealt.toString("latin1").split("\x1e");
  const piles = texts.map((pile) => pile.split("\x1f").slice(0, -1).reverse());
  const pieces: string[] = [];
  for (let piece = piles[0]?.pop(); piece !== undefined;) {
    pieces.push(piece);
    const name = piece.split('"').at(-2) ?? "";
    const bytes = Buffer.from(name === "unit" ? "id" : name, "latin1");
    piece = piles[bytes.reduce((hash, byte) => (hash * 31 + byte) % 256, 0)]?.pop();
  }
  return Buffer.from(pieces.join(":"), "latin1");
}

/** Of a stream of pages, this is the first, without its jobs and records. */
export function syncReply(reply: Reply): SyncReply | undefined {
  const body = isPages(reply) ? partAt(decompress(reply).body, 0) : undefined;
  return parseJson(body ? { headers: {}, body } : reply) as SyncReply | undefined;
}

/** Ends a stream of pages after its first. `reply` is decompressed. */
export function firstPageOnly(reply: Reply): Reply {
  if (!isPages(reply)) return reply;
  const second = LENGTH_BYTES + partAt(reply.body, 0).length;
  const end = second + LENGTH_BYTES + partAt(reply.body, second).length;
  return { ...reply, body: reply.body.subarray(0, end) };
}

function isPages(reply: Reply): boolean {
  return reply.headers["content-type"] === "application/vnd.jobsheet.pages";
}

function partAt(body: Buffer, at: number): Buffer {
  return body.subarray(at + LENGTH_BYTES, at + LENGTH_BYTES + body.readUInt32LE(at));
}

/** Matches a sync request that pushes work, and not a probe or a pull. */
export function carriesIntents(request: Request): boolean {
  return Boolean(syncRequest(request)?.intents.length);
}
