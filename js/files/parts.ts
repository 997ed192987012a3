import type { SkipCode, Skipped } from "../wasm/aforesaid.js";

export const CHUNK_BYTES = 512 * 1024;
export const GIGABYTE = 2 ** 30;
export const LARGEST_PART = 4 * GIGABYTE;

/** A loose file, or one within a zip. */
export interface Part {
  name: string;
  /** The name of the chosen zip that holds it. */
  zip?: string;
  size: number;
  /** Hands over its bytes from the start, as fast as `take` takes them. */
  stream(take: (bytes: Uint8Array) => Promise<void>): Promise<void>;
}

/** A fault of one file, which the others do not share. */
export class Refusal extends Error {
  readonly code: SkipCode;

  constructor(code: SkipCode, reason: string) {
    super(reason);
    this.code = code;
  }

  of(name: string): Skipped {
    return { name, reason: this.message, code: this.code, count: 1 };
  }
}

export const nameOf = (file: Blob) => ("name" in file ? String(file.name) : "");

/** A part as a Blob of its own. Unlike a Blob that Node reads from disk, it can be sent to another thread. */
export async function collect(part: Part): Promise<Blob> {
  const pieces: Blob[] = [];
  await part.stream(async (bytes) => void pieces.push(new Blob([bytes as Uint8Array<ArrayBuffer>])));
  return new Blob(pieces);
}

export function tooLarge(): Refusal {
  return new Refusal("limit", `a file has at most ${LARGEST_PART / GIGABYTE} GB`);
}
