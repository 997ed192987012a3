// A store remembers its folder as text: a path in Node, and in a browser the key under which its handle is kept.

import { check } from "../errors.ts";

export type Place = string | FileSystemDirectoryHandle;

export const SHORTEST_PASSPHRASE = 8;

const DATABASE = "aforesaid-sync";
const HANDLES = "handles";
const HANDLE_KEY = "handle:";

export async function keepPlace(folder: Place): Promise<string> {
  if (typeof folder === "string") {
    const path = globalThis.process?.getBuiltinModule?.("node:path");
    check(path !== undefined, "folder: expected a directory handle, since a browser cannot open a path");
    check(folder !== "", "folder: expected a path");
    return path.resolve(folder);
  }
  check(folder?.kind === "directory", "folder: expected a path in Node, or a directory handle in a browser");
  const key = HANDLE_KEY + crypto.randomUUID();
  await withHandles((handles) => handles.put(folder, key));
  return key;
}

export async function findPlace(kept: string): Promise<Place | undefined> {
  return kept.startsWith(HANDLE_KEY) ? withHandles((handles) => handles.get(kept)) : kept;
}

export async function dropPlace(kept: string | undefined): Promise<void> {
  if (kept?.startsWith(HANDLE_KEY)) await withHandles((handles) => handles.delete(kept));
}

function withHandles<T>(use: (handles: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(HANDLES);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(HANDLES, "readwrite");
      const request = use(transaction.objectStore(HANDLES));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}
