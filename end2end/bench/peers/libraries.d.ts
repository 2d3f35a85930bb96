/**
 * As much of each peer as is used. Only `scripts/bench` installs them, and these let the code be
 * checked without them.
 */

declare module "esbuild" {
  export function build(options: object): Promise<{ outputFiles: { contents: Uint8Array }[] }>;
}

declare module "express-pouchdb" {
  import type { RequestListener } from "node:http";
  export default function serve(pouch: unknown, options: { mode: string }): RequestListener;
}

declare module "pouchdb-browser" {
  export default class PouchDB<Document> {
    static defaults(options: { prefix: string }): typeof PouchDB;
    constructor(name: string);
    replicate: Record<"to" | "from", (url: string, options: object) => Promise<unknown>>;
    info(): Promise<{ doc_count: number }>;
    put(document: Document): Promise<unknown>;
    bulkDocs(documents: Document[]): Promise<unknown>;
    allDocs(options: object): Promise<{ rows: { doc: Document }[] }>;
  }
}

declare module "pouchdb-node" {
  export { default } from "pouchdb-browser";
}

declare module "rxdb/plugins/core" {
  interface Collection<Document> {
    insert(document: Document): Promise<unknown>;
    find(query?: object): { exec(): Promise<{ _data: Document }[]> };
  }
  export function createRxDatabase(options: object): Promise<{
    addCollections<Document>(all: { jobs: object }): Promise<{ jobs: Collection<Document> }>;
  }>;
}

declare module "rxdb/plugins/replication" {
  export function replicateRxCollection(options: object): {
    awaitInitialReplication(): Promise<void>;
  };
}

declare module "rxdb/plugins/storage-dexie" {
  export function getRxStorageDexie(): unknown;
}

declare module "workbox-background-sync" {
  export class Queue {
    constructor(name: string, options: { onSync(): void });
    pushRequest(entry: { request: Request }): Promise<void>;
    replayRequests(): Promise<void>;
  }
}
