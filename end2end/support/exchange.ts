/** The parts of the sync exchange that tests look at. `crates/protocol` defines the whole. */

import { parseJson, type Request } from "./http.ts";

export const SYNC_PATH = "/api/sync";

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
  /** Present when the answer was a 200 with a JSON body. */
  reply?: SyncReply;
}

/** `undefined` for any other kind of request. */
export function syncRequest(request: Request): SyncRequest | undefined {
  return request.path === SYNC_PATH ? (parseJson(request) as SyncRequest | undefined) : undefined;
}

/** Matches a sync request that pushes work, and not a probe or a pull. */
export function carriesIntents(request: Request): boolean {
  return Boolean(syncRequest(request)?.intents.length);
}
