/** What a browser stores for the app, as JSON. The tab must be on a page that runs no app. */

import type { Page } from "@playwright/test";

export interface DeviceDump {
  localStorage: Record<string, string>;
  databases: { name: string; version: number; stores: Record<string, StoreDump> }[];
}

interface StoreDump {
  keyPath: string | string[] | null;
  indexes: Record<string, string | string[]>;
  /** Bytes are written as `{ base64 }`. */
  entries: [IDBValidKey, unknown][];
}

export async function dumpDevice(tab: Page): Promise<DeviceDump> {
  const text = await tab.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>): Promise<T> =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(new Error(request.error?.message));
      });
    const dump: DeviceDump = { localStorage: { ...localStorage }, databases: [] };
    for (const { name = "", version = 0 } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      const stores: Record<string, StoreDump> = {};
      for (const table of database.objectStoreNames) {
        const store = database.transaction(table).objectStore(table);
        const indexes = [...store.indexNames].map((it) => [it, store.index(it).keyPath] as const);
        const [keys, values] = await Promise.all([
          result(store.getAllKeys()),
          result<unknown[]>(store.getAll()),
        ]);
        stores[table] = {
          keyPath: store.keyPath,
          indexes: Object.fromEntries(indexes),
          entries: keys.map((key, at) => [key, values[at]]),
        };
      }
      database.close();
      dump.databases.push({ name, version, stores });
    }
    return JSON.stringify(dump, (_, value: unknown) =>
      value instanceof Uint8Array ? { base64: value.toBase64() } : value,
    );
  });
  return JSON.parse(text) as DeviceDump;
}

export async function loadDevice(tab: Page, dump: DeviceDump): Promise<void> {
  await tab.evaluate(async (text) => {
    const dump = JSON.parse(text, (_, value: { base64?: string } | null) =>
      value?.base64 === undefined ? value : Uint8Array.fromBase64(value.base64),
    ) as DeviceDump;
    for (const [key, value] of Object.entries(dump.localStorage)) localStorage.setItem(key, value);
    for (const { name, version, stores } of dump.databases) {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => {
        for (const [table, { keyPath, indexes, entries }] of Object.entries(stores)) {
          const store = request.result.createObjectStore(table, { keyPath });
          for (const [index, path] of Object.entries(indexes)) store.createIndex(index, path);
          for (const [key, value] of entries) store.put(value, keyPath ? undefined : key);
        }
      };
      await new Promise((resolve, reject) => {
        request.onsuccess = resolve;
        request.onerror = () => reject(new Error(request.error?.message));
      });
      request.result.close();
    }
  }, JSON.stringify(dump));
}

/** A line for each database, store, and form of key and value, with no ids, numbers or content. */
export function layout({ localStorage, databases }: DeviceDump): string[] {
  const lines = Object.keys(localStorage).map((key) => `localStorage ${key}`);
  for (const { name, version, stores } of databases) {
    for (const [table, { entries, ...schema }] of Object.entries(stores)) {
      const place = `${withoutIds(name)} version ${version} ${table}`;
      lines.push(`${place} ${JSON.stringify(schema)}`);
      for (const [key, value] of entries) {
        const form = JSON.stringify(value, (_, it: unknown) =>
          typeof it === "object" ? it : typeof it,
        );
        lines.push(`${place} ${withoutIds(JSON.stringify(key))}: ${form}`);
      }
    }
  }
  return [...new Set(lines)].sort();
}

/** The same for the names of files. */
export function withoutIds(text: string): string {
  return text
    .replaceAll(/[\da-f]{64}/g, "DIGEST")
    .replaceAll(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "ID")
    .replaceAll(/\d+/g, "N");
}
