import type { Guard } from "../api.ts";
import { check } from "../errors.ts";
import { toJson } from "../json.ts";
import type { Owner } from "../owner.ts";
import type * as core from "../wasm/aforesaid.js";
import { checkPassphrase, type ImportOptions, importFiles } from "./importing.ts";

export type { ExportFormat, FileFormat, ImportReport, SkipCode, Skipped } from "../wasm/aforesaid.js";
export type { ImportOptions, ImportProgress } from "./importing.ts";

export interface ExportOptions extends core.ExportOptions {
  /** Encrypts the file with age. */
  passphrase?: string;
}

export function fileApi(owner: Owner, guard: Guard) {
  return {
    /** Reads exports, notes, conversations as text and backups, zipped or not. A bad file changes nothing. */
    import: (files: Blob | Blob[], options: ImportOptions = {}) => guard(() => importFiles(owner, files, options)),
    export: (options: ExportOptions = {}) =>
      guard(() => {
        check(typeof options === "object" && options !== null, "export: expected an object of options");
        const { passphrase, ...rest } = options;
        checkPassphrase(passphrase);
        return owner.export(toJson(rest), passphrase);
      }),
  };
}
