/** The least that makes IndexedDB awaitable. */

export function outcome<T>(request: IDBRequest): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result as T);
    request.onerror = () => reject(new Error(request.error?.message));
  });
}

export function commit(transaction: IDBTransaction): Promise<unknown> {
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(new Error(transaction.error?.message));
  });
}

export function open(...stores: string[]): Promise<IDBDatabase> {
  const opening = indexedDB.open("raw");
  opening.onupgradeneeded = () => stores.forEach((name) => opening.result.createObjectStore(name));
  return outcome(opening);
}
