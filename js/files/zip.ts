// Chooses and streams the entries of a zip. Load this module with `import()`: few calls need it.

import { BlobReader, ERR_SPLIT_ZIP_FILE, type FileEntry, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { AforesaidError } from "../errors.ts";
import type { Skipped } from "../wasm/aforesaid.js";
import { CHATS, EXPORTED, isNeverOpened, withSlashes } from "./names.ts";
import { collect, GIGABYTE, LARGEST_PART, type Part, Refusal, tooLarge } from "./parts.ts";

const MOST_ENTRIES = 100_000;
/** What is read from a zip may unpack to this many times its size, and always to a gigabyte. Chats give about 5. */
const MOST_EXPANSION = 100;
/** Workers would fall foul of an extension's content security policy. No entry's name is ever used as a path. */
const OPTIONS = { useWebWorkers: false, checkCrc32: true, filenameValidation: "tolerant" } as const;

/** What Finder, editors and version control leave in a folder. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.[^./]|Thumbs\.db$|desktop\.ini$)/i;
const DATA = /\.jsonl?$/i;
const TEXT = /\.(txt|text|md|markdown)$/i;
const ZIP = /\.zip$/i;

export async function* partsOfZip(file: Blob, zip: string): AsyncGenerator<Part | Skipped> {
  let allowance = Math.max(GIGABYTE, MOST_EXPANSION * file.size);
  const nothingRead = "these files are not chats, memories, Projects or notes";

  async function* walk(archive: Blob, prefix: string, isOuter: boolean): AsyncGenerator<Part | Skipped> {
    const entries = await list(archive);
    const has = (pattern: RegExp) => entries.some((entry) => pattern.test(pathOf(entry)));
    const hasChats = has(CHATS);
    // Beside an export's data, a text or a zip is something that was attached to a chat.
    const wanted = [DATA];
    if (isOuter && !hasChats) wanted.push(ZIP);
    if (isOuter && !has(EXPORTED)) wanted.push(TEXT);
    const isOtherProduct = isNeverOpened(withSlashes(zip).split("/").at(-1) ?? "", false);
    for (const entry of entries) {
      const path = pathOf(entry);
      const name = prefix + path;
      if (isOtherProduct || isNeverOpened(path, hasChats) || !wanted.some((pattern) => pattern.test(path))) {
        yield new Refusal("unrelated", nothingRead).of(`${zip || "the zip"}/*`);
        continue;
      }
      try {
        if (entry.encrypted) throw new Refusal("unreadable", "it has a zip password: unpack it, and choose its files");
        if (entry.uncompressedSize > LARGEST_PART) throw tooLarge();
        // zip.js stops an entry that gives more than it declares.
        if (entry.uncompressedSize > allowance) {
          throw new Refusal("limit", `a zip unpacks to at most 1 GB, or ${MOST_EXPANSION} times its size`);
        }
        allowance -= entry.uncompressedSize;
        const part: Part = { name, zip, size: entry.uncompressedSize, stream: (take) => inflate(entry, take) };
        if (ZIP.test(path)) yield* walk(await collect(part), `${name}/`, false);
        else yield part;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        yield error.of(name);
      }
    }
  }
  yield* walk(file, zip && `${zip}/`, true);
}

const pathOf = (entry: FileEntry) => withSlashes(entry.filename);

async function list(archive: Blob): Promise<FileEntry[]> {
  const files: FileEntry[] = [];
  let count = 0;
  try {
    for await (const entry of new ZipReader(new BlobReader(archive), OPTIONS).getEntriesGenerator()) {
      if (++count > MOST_ENTRIES) throw new Refusal("limit", `a zip has at most ${MOST_ENTRIES} entries`);
      if (!entry.directory && !CLUTTER.test(pathOf(entry))) files.push(entry);
    }
  } catch (error) {
    throw error instanceof Refusal ? error : damaged(error);
  }
  if (files.length === 0) throw new Refusal("unreadable", "the zip is empty");
  return files;
}

async function inflate(entry: FileEntry, take: (bytes: Uint8Array) => Promise<void>): Promise<void> {
  let ours: unknown;
  const write = (bytes: Uint8Array) =>
    take(bytes).catch((error) => {
      ours = error;
      throw error;
    });
  await entry.getData(new WritableStream({ write })).catch((error) => {
    throw ours ?? damaged(error);
  });
}

function damaged(error: unknown): Refusal {
  const { message } = AforesaidError.from(error);
  return new Refusal(
    "unreadable",
    message === ERR_SPLIT_ZIP_FILE
      ? "this is one piece of a zip that an archiver cut up: unpack it with that program, and choose its files"
      : `the zip is truncated or damaged (${message}): download or copy it again`,
  );
}
