import { open } from "node:fs/promises";
import { Readable } from "node:stream";
import type { Host } from "../runtime.ts";

const CHUNK_BYTES = 1024 * 1024;

/** Node's own `fetch` reads no files. */
export const host: Host = {
  async fetch(url) {
    if (url.protocol !== "file:") return fetch(url);
    const file = (await open(url)).createReadStream({ highWaterMark: CHUNK_BYTES });
    const headers = url.pathname.endsWith(".wasm") ? { "content-type": "application/wasm" } : undefined;
    return new Response(Readable.toWeb(file) as ReadableStream, { headers });
  },
};
