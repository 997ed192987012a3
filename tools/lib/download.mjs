import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import progress from "cli-progress";

/**
 * Has `make` write a file or folder under a temporary name, and only then gives it its own, so that an
 * interrupted run never leaves half of one. Does nothing if it exists.
 * @param {string} path
 * @param {(partial: string) => Promise<void>} make
 */
export async function makeOnce(path, make) {
  if (existsSync(path)) return;
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await make(partial);
    // Another process may have finished the same work meanwhile.
    if (!existsSync(path)) await rename(partial, path);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

/**
 * @param {string} url
 * @param {string} path
 * @param {string} [sha256]
 */
export function download(url, path, sha256) {
  return makeOnce(path, async (partial) => {
    const bar = new progress.SingleBar({ format: `  ${basename(path)} {bar} {percentage}%`, noTTYOutput: true });
    try {
      const response = await fetch(url);
      if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
      const bytes = Number(response.headers.get("content-length"));
      if (bytes > 1e6) bar.start(bytes, 0);
      /** @param {AsyncIterable<Uint8Array>} chunks */
      const count = async function* (chunks) {
        for await (const chunk of chunks) {
          bar.increment(chunk.length);
          yield chunk;
        }
      };
      await pipeline(response.body, count, createWriteStream(partial));
    } catch (error) {
      const { message } = /** @type {Error} */ (/** @type {Error} */ (error).cause ?? error);
      throw new Error(`cannot download ${url}: ${message}`);
    } finally {
      bar.stop();
    }
    if (sha256) await checkHash(partial, sha256, url);
  });
}

/**
 * @param {string} path
 * @param {string} expected
 * @param {string} [label]
 */
export async function checkHash(path, expected, label = path) {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  const found = hash.digest("hex");
  if (found !== expected) throw new Error(`${label} has the SHA-256 ${found}, not ${expected}`);
}
