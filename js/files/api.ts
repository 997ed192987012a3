import type { Guard } from "../api.ts";
import { toJson } from "../json.ts";
import type { Owner } from "../owner.ts";
import type * as core from "../wasm/aforesaid.js";
import { type ImportOptions, importFile } from "./importing.ts";

export type { ExportFormat, ExportOptions, ImportReport } from "../wasm/aforesaid.js";
export type { ImportOptions, ImportProgress } from "./importing.ts";

export function fileApi(owner: Owner, guard: Guard) {
  return {
    /** Reads a Claude export's conversations.json, or merges a backup. A bad file changes nothing. */
    import: (file: Blob, options: ImportOptions = {}) => guard(() => importFile(owner, file, options)),
    export: (options: core.ExportOptions = {}) => guard(() => owner.export(toJson(options))),
  };
}
