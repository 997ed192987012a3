import { type Guard, sender } from "../calls.ts";
import { check } from "../errors.ts";
import { toJson } from "../json.ts";
import type { Owner } from "../owner.ts";
import type * as core from "../wasm/aforesaid.js";
import { checkPassphrase, type ImportOptions, importFiles } from "./importing.ts";

export type { Author, ExportFormat, FileFormat, ImportReport, Preview, SkipCode, Skipped } from "../wasm/aforesaid.js";
export type { ImportOptions, ImportProgress } from "./importing.ts";

export interface ExportOptions extends core.ExportOptions {
  /** Encrypts the file with age. */
  passphrase?: string;
}

export function fileApi(owner: Owner, guard: Guard) {
  return {
    /** Reads exports, notes, conversations as text and backups, zipped or not. A bad file changes nothing. */
    import: (files: Blob | Blob[], options: ImportOptions = {}) => guard(() => importFiles(owner, files, options)),
    /** Takes out what an import added, and gives the number of messages and notes. With no `id`, the latest import. */
    undoImport: (id?: string) =>
      guard(async () => {
        // A step a call, so that other calls go between.
        for (let total = 0, next = id; ; ) {
          const step = await sender(owner.call)({ undoImport: { id: next } });
          [total, next] = [total + step.removed, step.id];
          if (step.isWhole) return total;
        }
      }),
    export: (options: ExportOptions = {}) =>
      guard(() => {
        check(typeof options === "object" && options !== null, "export: expected an object of options");
        const { passphrase, ...rest } = options;
        checkPassphrase(passphrase);
        return owner.export(toJson(rest), passphrase);
      }),
  };
}
