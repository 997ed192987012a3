// The library page, on the extension's store. It opens no engine of its own.

import { showLibrary } from "../../ui/app.tsx";
import { type Library, READS, WRITES } from "../../ui/library.ts";
import { linkToEngine } from "../engine/link.ts";
import { besidePort, type LibraryEvents, type LibraryService } from "../engine/protocol.ts";

let onProgress: LibraryEvents["progress"] | undefined;

const service = linkToEngine<LibraryService, LibraryEvents>(
  { progress: (progress) => onProgress?.(progress) },
  // An import may take many minutes.
  (port) => ({ ...besidePort(port), timeout: -1 }),
);

const calls = [...READS, ...WRITES].map((name) => [
  name,
  async (...request: unknown[]) => (await service()).call(name, request),
]);

const library: Library = {
  ...Object.fromEntries(calls),
  async import(file, options) {
    onProgress = options?.onProgress;
    return (await service()).import(file);
  },
};

showLibrary(Promise.resolve(library), "extension");
