import { AforesaidError, check } from "../errors.ts";
import { toJson } from "../json.ts";
import type { Owner } from "../owner.ts";
import type { ImportReport } from "../wasm/aforesaid.js";

const CHUNK_BYTES = 512 * 1024;

export interface ImportProgress {
  /** The whole file is checked before any of it is stored. */
  phase: "checking" | "storing";
  bytes: number;
  totalBytes: number;
  conversations: number;
}

export interface ImportOptions {
  /** Where an export's new chats go; `default` unless given. A backup keeps its own scopes. */
  scope?: string;
  onProgress?: (progress: ImportProgress) => void;
  /** Stops the import. What was stored stays, and importing again adds the rest. */
  signal?: AbortSignal;
}

export async function importFile(owner: Owner, file: Blob, options: ImportOptions): Promise<ImportReport> {
  check(file instanceof Blob, "import: expected a Blob or a File");
  check(typeof options === "object" && options !== null, "import: expected an object of options");
  const { onProgress, signal, ...rest } = options;
  check(onProgress === undefined || typeof onProgress === "function", "onProgress: expected a function");
  check(signal === undefined || signal instanceof AbortSignal, "signal: expected an AbortSignal");

  const pass = async (phase: ImportProgress["phase"]) => {
    const id = await owner.beginImport(toJson(rest));
    try {
      let reading = readChunk(file, 0);
      for (let bytes = 0; ; ) {
        const chunk = await reading;
        if (chunk instanceof Error)
          throw new AforesaidError("invalid_file", `the file cannot be read: ${chunk.message}`);
        if (signal?.aborted) throw new AforesaidError("cancelled", "the import was cancelled");
        bytes += chunk.length;
        const last = bytes === file.size;
        reading = readChunk(file, bytes);
        const report = await owner.feedImport(id, chunk, last, phase === "storing");
        onProgress?.({ phase, bytes, totalBytes: file.size, conversations: report.conversations });
        if (last) return report;
      }
    } finally {
      await owner.endImport(id);
    }
  };
  await pass("checking");
  return pass("storing");
}

/** It is read ahead, so a failure is a value: nobody may be waiting for it. */
function readChunk(file: Blob, start: number): Promise<Uint8Array | Error> {
  const reading = file.slice(start, start + CHUNK_BYTES).arrayBuffer();
  return reading.then(
    (buffer) => new Uint8Array(buffer),
    (error: Error) => error,
  );
}
