/** IndexedDB with a row for each job, and an outbox. */

import { commit, open, outcome } from "./indexed-db.ts";
import { call, type PeerJob, show, type Store } from "./shell.ts";

function storeOn(database: IDBDatabase): Store {
  const read = (name: string, range?: IDBKeyRange, limit?: number): Promise<PeerJob[]> =>
    outcome(database.transaction(name).objectStore(name).getAll(range, limit));
  return {
    add(job) {
      const names = ["jobs", "outbox"];
      const write = database.transaction(names, "readwrite", { durability: "strict" });
      for (const name of names) write.objectStore(name).put(job, job.id);
      return commit(write);
    },
    async drain() {
      await call("push", await read("outbox"));
      const write = database.transaction("outbox", "readwrite");
      write.objectStore("outbox").clear();
      await commit(write);
    },
    async fill(count) {
      const jobs = await call<PeerJob[]>("pull", { count });
      const rows = database.transaction("jobs", "readwrite").objectStore("jobs");
      for (const job of jobs) rows.put(job, job.id);
      await commit(rows.transaction);
    },
    between: (low, high, limit) => read("jobs", IDBKeyRange.bound(low, high), limit),
    all: () => read("jobs"),
  };
}

show(open("jobs", "outbox").then(storeOn));
