/** RxDB on its free Dexie storage, with no validation and no wait to be elected leader. */

import { createRxDatabase } from "rxdb/plugins/core";
import { replicateRxCollection } from "rxdb/plugins/replication";
import { getRxStorageDexie } from "rxdb/plugins/storage-dexie";
import { BATCH, call, type PeerJob, show, type Store } from "./shell.ts";

const SCHEMA = {
  version: 0,
  type: "object",
  primaryKey: "id",
  required: ["id"],
  properties: {
    id: { type: "string", maxLength: 47 },
    engineer: { type: "string" },
    details: { type: "object" },
    schedule: { type: "object" },
    checklist: { type: "object" },
  },
};

async function push(rows: { newDocumentState: PeerJob }[]): Promise<never[]> {
  await call(
    "push",
    rows.map((row) => row.newDocumentState),
  );
  // The conflicts.
  return [];
}

async function pull(count: number, from: number, limit: number): Promise<object> {
  const jobs = await call<PeerJob[]>("pull", { count, from, limit });
  const documents = jobs.map((job) => Object.assign(job, { _deleted: false }));
  return { documents, checkpoint: { from: from + jobs.length } };
}

async function open(): Promise<Store> {
  const database = await createRxDatabase({ name: "peer", storage: getRxStorageDexie() });
  const { jobs } = await database.addCollections<PeerJob>({ jobs: { schema: SCHEMA } });
  const replicate = (direction: object): Promise<void> => {
    const options = { collection: jobs, replicationIdentifier: "peer", waitForLeadership: false };
    return replicateRxCollection({ ...options, ...direction }).awaitInitialReplication();
  };
  // Read past the documents' proxies, which would slow a search.
  const find = async (query?: object): Promise<PeerJob[]> =>
    (await jobs.find(query).exec()).map((document) => document._data);
  return {
    add: (job) => jobs.insert(job),
    drain: () => replicate({ push: { batchSize: BATCH, handler: push } }),
    fill(count) {
      const handler = (checkpoint: { from: number } | undefined, limit: number): Promise<object> =>
        pull(count, checkpoint?.from ?? 0, limit);
      return replicate({ pull: { batchSize: BATCH, handler } });
    },
    between: ($gte, $lte, limit) =>
      find({ selector: { id: { $gte, $lte } }, sort: [{ id: "asc" }], limit }),
    all: () => find(),
  };
}

show(open());
