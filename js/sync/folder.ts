// The four things that sync does in a folder, by path in Node and by handle in a browser.

/// <reference types="node" />

export type Bytes = Uint8Array<ArrayBuffer>;

/** The size of each of our files, by name. */
export type Listing = Record<string, number>;

export interface Folder {
  list(): Promise<Listing>;
  read(name: string): Promise<Bytes>;
  /** Resolves once the file is on disk. */
  write(name: string, bytes: Bytes): Promise<void>;
  /** A file that is gone already is no failure. */
  remove(name: string): Promise<void>;
}

/** The user may choose a folder that holds thousands of other files. */
export const isOurs = (name: string) => name.startsWith("aforesaid-");

/** A file that is removed while the folder is listed is simply not there. */
async function listing(names: string[], sizeOf: (name: string) => Promise<number>): Promise<Listing> {
  const sized = names.filter(isOurs).map(async (name) => [name, await sizeOf(name)] as const);
  return Object.fromEntries((await Promise.allSettled(sized)).flatMap((it) => ("value" in it ? [it.value] : [])));
}

export function folderAt(path: string): Folder {
  // Not imported, so that a bundle for browsers names no module of Node's.
  const fs = process.getBuiltinModule("node:fs/promises");
  const file = (name: string) => process.getBuiltinModule("node:path").join(path, name);
  return {
    list: async () => listing(await fs.readdir(path), async (name) => (await fs.stat(file(name))).size),
    read: async (name) => new Uint8Array(await fs.readFile(file(name))),
    write: (name, bytes) => fs.writeFile(file(name), bytes, { flag: "wx", mode: 0o600, flush: true }),
    remove: (name) => fs.rm(file(name), { force: true }),
  };
}

export function folderOf(handle: FileSystemDirectoryHandle): Folder {
  const file = async (name: string) => (await handle.getFileHandle(name)).getFile();
  return {
    async list() {
      const names = [];
      for await (const name of handle.keys()) names.push(name);
      return listing(names, async (name) => (await file(name)).size);
    },
    read: async (name) => new Uint8Array(await (await file(name)).arrayBuffer()),
    async write(name, bytes) {
      const writable = await (await handle.getFileHandle(name, { create: true })).createWritable();
      await new Blob([bytes]).stream().pipeTo(writable);
    },
    remove: (name) =>
      handle.removeEntry(name).catch((error: DOMException) => {
        if (error.name !== "NotFoundError") throw error;
      }),
  };
}
