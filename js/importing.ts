import { AforesaidError, check } from "./errors.ts";
import { toJson } from "./json.ts";
import type { Owner } from "./owner.ts";
import type { ImportReport } from "./wasm/aforesaid.js";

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
    const decoder = new TextDecoder("utf-8", { fatal: true });
    try {
      for (let bytes = 0; ; ) {
        if (signal?.aborted) throw new AforesaidError("cancelled", "the import was cancelled");
        const chunk = file.slice(bytes, bytes + CHUNK_BYTES);
        bytes += chunk.size;
        const last = bytes === file.size;
        const text = await decode(chunk, decoder);
        const report = await owner.feedImport(id, text, last, phase === "storing");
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

/** A character cut off by the end of the file is left out, so that the reader reports the file as truncated. */
async function decode(chunk: Blob, decoder: InstanceType<typeof TextDecoder>): Promise<string> {
  try {
    return decoder.decode(await chunk.arrayBuffer(), { stream: true });
  } catch (error) {
    const advice = "if it is a zip, unpack it and choose the conversations.json inside";
    throw new AforesaidError(
      "invalid_file",
      `this file cannot be read as UTF-8 text (${Object(error).message}): ${advice}`,
    );
  }
}
