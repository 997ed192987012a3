// Takes the wrappers off the files that were chosen. What is inside is for Rust to recognise.

import { AforesaidError } from "../errors.ts";
import type { Skipped } from "../wasm/aforesaid.js";
import { CHUNK_BYTES, collect, LARGEST_PART, nameOf, type Part, Refusal, tooLarge } from "./parts.ts";

const AGE_START = /^(age-encryption\.org\/v1|-----BEGIN AGE ENCRYPTED FILE)/;
/** An entry, the end of an empty zip, or the first piece of a spanned one. */
const ZIP_STARTS = ["PK\x03\x04", "PK\x05\x06", "PK\x07\x08"];
const HEAD_BYTES = 40;

export async function* partsOf(chosen: Blob, decrypt: (file: Blob) => Promise<Blob>): AsyncGenerator<Part | Skipped> {
  let name = nameOf(chosen);
  try {
    let file = chosen;
    if (AGE_START.test(await headOf(file))) {
      file = await decrypt(await collect(loose(file, name))).catch(refuseIfDamaged);
      name = name.replace(/\.age$/i, "");
    }
    const head = await headOf(file);
    if (ZIP_STARTS.some((start) => head.startsWith(start))) yield* (await import("./zip.ts")).partsOfZip(file, name);
    else yield loose(file, name);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    yield error.of(name);
  }
}

function loose(file: Blob, name: string): Part {
  if (file.size > LARGEST_PART) throw tooLarge();
  return {
    name,
    size: file.size,
    async stream(take) {
      for (let start = 0; start < file.size; start += CHUNK_BYTES) await take(await read(file, start, CHUNK_BYTES));
    },
  };
}

const headOf = async (file: Blob) => new TextDecoder().decode(await read(file, 0, HEAD_BYTES));

async function read(file: Blob, start: number, length: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.slice(start, start + length).arrayBuffer());
  } catch (error) {
    throw new Refusal("unreadable", `the file cannot be read: ${AforesaidError.from(error).message}`);
  }
}

function refuseIfDamaged(error: unknown): never {
  const { code, message } = AforesaidError.from(error);
  throw code === "invalid_file" ? new Refusal("unreadable", message) : error;
}
