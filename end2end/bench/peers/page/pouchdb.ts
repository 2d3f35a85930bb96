/** PouchDB, replicating with a server of its own kind. */

import PouchDB from "pouchdb-browser";
import type { NewJob } from "../../../support/api.ts";
import { BATCH, show, type Store } from "./shell.ts";

const REPLICATION = { batch_size: BATCH };

async function open(): Promise<Store> {
  const database = new PouchDB<NewJob & { _id: string }>("peer");
  const read = async (range: object): Promise<NewJob[]> =>
    (await database.allDocs({ ...range, include_docs: true })).rows.map(({ doc }) => doc);
  await database.info();
  return {
    add: ({ id, ...job }) => database.put({ _id: id, ...job }),
    drain: (inbox) => database.replicate.to(location.origin + inbox, REPLICATION),
    fill: (count) => database.replicate.from(`${location.origin}/jobs-${count}`, REPLICATION),
    between: (startkey, endkey, limit) => read({ startkey, endkey, limit }),
    all: () => read({}),
  };
}

show(open());
