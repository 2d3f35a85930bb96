/** Looking into, and damaging, what the app has stored on a device. */

import { expect, type Page } from "@playwright/test";

export const DEVICE = "jobsheet-device";

export interface Operation {
  id: number;
  key: string;
  state: string;
  step: string;
  owner: string;
  trouble: string | null;
  trail: { event: string; owner: string; fence: number }[];
}

export class Storage {
  readonly #tab: Page;

  /** Any page of the app's origin will do. */
  constructor(tab: Page) {
    this.#tab = tab;
  }

  /** The one user's database, with its version. */
  async user(): Promise<{ name: string; version: number }> {
    const all = await this.#tab.evaluate(() => indexedDB.databases());
    const { name, version } = all.find(({ name }) => name !== DEVICE) ?? {};
    if (!name || !version) throw new Error("No user has a database");
    return { name, version };
  }

  /** The device's records whose keys begin with `prefix`, as they are stored. */
  async records(prefix = ""): Promise<Record<string, string>> {
    const entries = await this.#transact(DEVICE, "records");
    const matching = entries.filter(([key]) => (key as string).startsWith(prefix));
    return Object.fromEntries(matching) as Record<string, string>;
  }

  async operations(place: "open" | "done"): Promise<Operation[]> {
    const records = Object.values(await this.records(`wal/${place}/`));
    return records.map((text) => JSON.parse(text) as Operation);
  }

  async activeVersion(): Promise<string | undefined> {
    const { app_versions: text = "{}" } = await this.records("app_versions");
    return (JSON.parse(text) as { active?: { version: string } }).active?.version;
  }

  async untilLogIsClear(): Promise<void> {
    await expect.poll(() => this.operations("open"), { timeout: 30_000 }).toEqual([]);
  }

  /** The entries of one of a user's stores. */
  async read(store: string, database?: string): Promise<[IDBValidKey, unknown][]> {
    return this.#transact(database ?? (await this.user()).name, store);
  }

  async write(store: string, key: IDBValidKey, value: unknown): Promise<void> {
    const database = store === "records" ? DEVICE : (await this.user()).name;
    await this.#transact(database, store, [key, value]);
  }

  /** The SHA-256 of each file in the app's folder, by name. */
  files(): Promise<Record<string, string>> {
    return this.#tab.evaluate(async () => {
      const root = await navigator.storage.getDirectory();
      const hashes: Record<string, string> = {};
      for await (const [name, handle] of await root.getDirectoryHandle("files", { create: true })) {
        // The app may remove it meanwhile.
        const read = (handle as FileSystemFileHandle).getFile().then((file) => file.arrayBuffer());
        const hash = await crypto.subtle.digest(
          "SHA-256",
          await read.catch(() => new ArrayBuffer()),
        );
        hashes[name] = new Uint8Array(hash).toHex();
      }
      return hashes;
    });
  }

  /** The same, as the metadata has it. */
  async listedFiles(): Promise<Record<string, string>> {
    const listed = Object.entries(await this.records("file/")).map(([key, text]) => [
      key.slice("file/".length),
      (JSON.parse(text) as { sha256: string }).sha256,
    ]);
    return Object.fromEntries(listed) as Record<string, string>;
  }

  async writeFile(name: string, text: string): Promise<void> {
    await this.#tab.evaluate(
      async ([name, text]) => {
        const root = await navigator.storage.getDirectory();
        const folder = await root.getDirectoryHandle("files", { create: true });
        const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
        await file.write(text);
        await file.close();
      },
      [name, text] as const,
    );
  }

  #transact(
    name: string,
    store: string,
    put?: [IDBValidKey, unknown],
  ): Promise<[IDBValidKey, unknown][]> {
    return this.#tab.evaluate(
      async ([name, store, put]) => {
        const result = <T>(request: IDBRequest<T>): Promise<T> =>
          new Promise((resolve, reject) => {
            request.onsuccess = () => resolve(request.result);
            request.onerror = () => reject(new Error(request.error?.message));
          });
        const database = await result(indexedDB.open(name));
        const transaction = database.transaction(store, put ? "readwrite" : "readonly");
        const ended = new Promise((resolve) => (transaction.oncomplete = resolve));
        const records = transaction.objectStore(store);
        if (put) records.put(put[1], put[0]);
        const [keys, values] = [result(records.getAllKeys()), result<unknown[]>(records.getAll())];
        await ended;
        database.close();
        const found = await values;
        return (await keys).map((key, at): [IDBValidKey, unknown] => [key, found[at]]);
      },
      [name, store, put] as [string, string, [string, unknown] | undefined],
    );
  }
}
