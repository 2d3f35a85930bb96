/** IndexedDB with many jobs to a value, as JSON, each filed under the last id in it. */

import { commit, open, outcome } from "./indexed-db.ts";
import { call, type PeerJob, show, type Store } from "./shell.ts";

const PACK_JOBS = 256;

function storeOn(database: IDBDatabase): Partial<Store> {
  const read = async (range?: IDBKeyRange, limit?: number): Promise<PeerJob[]> => {
    const request = database.transaction("packs").objectStore("packs").getAll(range, limit);
    return (await outcome<string[]>(request)).flatMap((pack) => JSON.parse(pack) as PeerJob[]);
  };
  return {
    async fill(count) {
      const jobs = await call<PeerJob[]>("pull", { count });
      const packs = database.transaction("packs", "readwrite").objectStore("packs");
      for (let at = 0; at < jobs.length; at += PACK_JOBS) {
        const pack = jobs.slice(at, at + PACK_JOBS);
        packs.put(JSON.stringify(pack), pack.at(-1)?.id);
      }
      await commit(packs.transaction);
    },
    async between(low, high, limit) {
      // The range may begin at the very end of one pack.
      const near = await read(IDBKeyRange.lowerBound(low), 2);
      return near.filter(({ id }) => low <= id && id <= high).slice(0, limit);
    },
    all: () => read(),
  };
}

show(open("packs").then(storeOn));
