// The caller's half of an import: it reads and unzips, while the owner parses and stores.

import { AforesaidError, check } from "../errors.ts";
import { toJson } from "../json.ts";
import type { Owner } from "../owner.ts";
import type { Author, ErrorReason, ImportReport, SkipCode, Skipped } from "../wasm/aforesaid.js";
import { neverOpenedAmong } from "./names.ts";
import { CHUNK_BYTES, nameOf, type Part, Refusal } from "./parts.ts";
import { partsOf } from "./unwrapping.ts";

/** Of an import's time, as measured. */
const CHECKING_SHARE = 0.1;
/** When no file can be read, the fault that is most worth mending is the one to tell. */
const GRAVEST_FIRST = new Map<SkipCode, ErrorReason>([
  ["unreadable", "fileUnreadable"],
  ["limit", "fileTooLarge"],
  ["manifest", "fileManifest"],
  ["unrelated", "fileUnrelated"],
]);

export interface ImportProgress {
  /** Every file is checked before any is stored. */
  phase: "checking" | "storing";
  /** Of this phase, unzipped. */
  bytes: number;
  totalBytes: number;
  conversations: number;
  /** Of the whole import, from 0 to 1. It grows about evenly with time. */
  share: number;
}

export interface ImportOptions {
  /** Where new chats and notes go; `default` unless given. A backup keeps its own scopes. */
  scope?: string;
  /** Whose a text is that names no speaker. Unless given, notes are taken for the user's, and prose is only previewed. */
  author?: Author;
  /** When a conversation as text was held; now unless given. */
  at?: string;
  /** For files that are encrypted with age. */
  passphrase?: string;
  onProgress?: (progress: ImportProgress) => void;
  /** Stops the import. What was stored stays, and importing again adds the rest. */
  signal?: AbortSignal;
}

export function checkPassphrase(passphrase: unknown): void {
  check(
    passphrase === undefined || (typeof passphrase === "string" && passphrase !== ""),
    "passphrase: expected some text",
  );
}

export async function importFiles(owner: Owner, chosen: Blob | Blob[], options: ImportOptions): Promise<ImportReport> {
  const files = Array.isArray(chosen) ? [...chosen] : [chosen];
  check(
    files.length > 0 && files.every((file) => file instanceof Blob),
    "import: expected a Blob or a File, or an array of them",
  );
  check(typeof options === "object" && options !== null, "import: expected an object of options");
  const { onProgress, signal, passphrase, ...rest } = options;
  check(onProgress === undefined || typeof onProgress === "function", "onProgress: expected a function");
  check(signal === undefined || signal instanceof AbortSignal, "signal: expected an AbortSignal");
  checkPassphrase(passphrase);

  const id = await owner.beginImport(toJson(rest));
  const refused: Skipped[] = [];
  let conversations = 0;
  const heedSignal = () => {
    if (signal?.aborted) throw new AforesaidError("cancelled", "the import was cancelled");
  };
  const decrypt = async (file: Blob) => {
    if (passphrase === undefined)
      throw new AforesaidError("passphrase_needed", "the file is encrypted: give its passphrase");
    return owner.decrypt(file, passphrase);
  };

  /** Returns the parts that were read to their end. */
  async function pass(phase: ImportProgress["phase"], parts: Part[]): Promise<Part[]> {
    const totalBytes = parts.reduce((sum, part) => sum + part.size, 0);
    const [from, span] = phase === "checking" ? [0, CHECKING_SHARE] : [CHECKING_SHARE, 1 - CHECKING_SHARE];
    const sound: Part[] = [];
    let before = 0;
    const tell = (position: number) => {
      const bytes = before + position;
      onProgress?.({
        phase,
        bytes,
        totalBytes,
        conversations,
        share: from + span * (totalBytes ? bytes / totalBytes : 1),
      });
    };
    for (const part of parts) {
      let fed = 0;
      const checkChunk = async (chunk: Uint8Array, last: boolean) => {
        heedSignal();
        const refusal = await owner.checkImport(id, chunk, last);
        if (refusal) throw new Refusal(refusal.code, refusal.reason);
        fed += chunk.length;
        tell(fed);
      };
      const storeChunk = async (chunk: Uint8Array, last: boolean) => {
        for (let bytes: Uint8Array | undefined = chunk; ; bytes = undefined) {
          heedSignal();
          const stored = await owner.storeImport(id, bytes, last);
          if (!stored) break;
          conversations = stored.conversations;
          tell(stored.position);
        }
        if (last) tell(part.size);
      };
      try {
        await owner.beginFile(id, part.name);
        await inChunks(part, phase === "checking" ? checkChunk : storeChunk);
        sound.push(part);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (phase === "storing") throw new AforesaidError("invalid_file", error.message, GRAVEST_FIRST.get(error.code));
        refused.push(error.of(part.name));
      }
      before += part.size;
    }
    return sound;
  }

  try {
    const parts: Part[] = [];
    const isShut = neverOpenedAmong(files.map(nameOf));
    for (const [index, file] of files.entries()) {
      if (isShut[index]) {
        refused.push(
          new Refusal("unrelated", "they are not your own words").of(
            "uploads, artifacts, tools' files and account details",
          ),
        );
        continue;
      }
      for await (const found of partsOf(file, decrypt)) {
        heedSignal();
        if ("stream" in found) parts.push(found);
        else refused.push(found);
      }
    }
    await pass("storing", await pass("checking", parts));
    const report = await owner.reportImport(id, toJson(refused));
    const [gravest] = [...GRAVEST_FIRST.keys()].flatMap(
      (code) => refused.find((skipped) => skipped.code === code) ?? [],
    );
    if (report.formats.length > 0 || !gravest) return report;
    // The caller knows the name of a lone file, but not of what a zip holds.
    const isLone = files.length === 1 && parts.every((part) => part.zip === undefined) && refused.length === 1;
    const message = isLone || !gravest.name ? gravest.reason : `${gravest.name}: ${gravest.reason}`;
    const code = gravest.code === "limit" ? "limit_exceeded" : "invalid_file";
    throw new AforesaidError(code, message, GRAVEST_FIRST.get(gravest.code));
  } finally {
    await owner.endImport(id);
  }
}

/** Gathers a part's bytes into chunks worth a message to the owner, and reads the next while one is being taken. */
async function inChunks(part: Part, take: (chunk: Uint8Array, last: boolean) => Promise<void>): Promise<void> {
  const newChunk = () => new Uint8Array(Math.min(CHUNK_BYTES, part.size + 1));
  let [chunk, length, taking] = [newChunk(), 0, Promise.resolve()];
  try {
    await part.stream(async (bytes) => {
      for (let rest = bytes; rest.length > 0; ) {
        const piece = rest.subarray(0, chunk.length - length);
        chunk.set(piece, length);
        [length, rest] = [length + piece.length, rest.subarray(piece.length)];
        if (length < chunk.length) return;
        await taking;
        taking = take(chunk, false);
        // Its failure is met at the next `await taking`.
        taking.catch(() => {});
        [chunk, length] = [newChunk(), 0];
      }
    });
  } finally {
    await taking;
  }
  await take(chunk.subarray(0, length), true);
}
