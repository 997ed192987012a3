// What every speed benchmark shares: contenders in Chromium, each in a process of its own, timed in turns.
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { chromium } from "@playwright/test";
import { build } from "esbuild";
import { findChromium } from "../../tools/lib/chromium.mjs";
import { root } from "../../tools/lib/run.mjs";

/** Isolation gives pages a precise clock, and nothing is cached, so that every start is a cold one. */
const HEADERS = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
  "cache-control": "no-store",
};

/** @type {Record<string, string>} */
const TYPES = { "": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };

/**
 * @typedef {object} Row
 * @property {string} work
 * @property {number} ours in milliseconds
 * @property {number} peer
 * @property {number} ratio how many times faster ours is
 * @property {number} target
 *
 * @typedef {object} Contender a page that has loaded a module
 * @property {(name: string, ...args: unknown[]) => Promise<any>} call runs one of the module's exports
 * @property {import("@playwright/test").Page} page
 * @property {() => Promise<void>} close
 */

/**
 * Starts a server on loopback and Chromium for as long as `work` takes. The server has `dist` at `/`, and the peers'
 * packages at `/node_modules/`.
 * @template T
 * @param {Record<string, string>} folders more folders to serve, by the path they appear at, such as `/peer/`
 * @param {(open: (module: string) => Promise<Contender>) => Promise<T>} work `open` bundles a module of this folder,
 *   and loads it from `/lib/` in a new page. Pages share their storage.
 */
export async function withChromium(folders, work) {
  const scripts = new Map();
  const mounts = { ...folders, "/node_modules/": join(root, "bench/speed/node_modules"), "/": join(root, "dist") };
  const server = await serve(mounts, scripts);
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  // A real profile, because an incognito one keeps IndexedDB in RAM.
  const profile = await mkdtemp(join(tmpdir(), "aforesaid-bench-"));
  /** @type {import("@playwright/test").BrowserContext | undefined} */
  let started;
  try {
    const browser = await chromium.launchPersistentContext(profile, { executablePath: findChromium() });
    started = browser;
    return await work(async (module) => {
      const path = `/lib/bench-${module}`;
      if (!scripts.has(path)) scripts.set(path, await bundle(module));
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${port}/`);
      const exports = await page.evaluateHandle(`import(${JSON.stringify(path)})`);
      return {
        page,
        call: (name, ...args) => exports.evaluate((loaded, { name, args }) => loaded[name](...args), { name, args }),
        close: () => page.close(),
      };
    });
  } finally {
    await started?.close();
    server.close();
    await rm(profile, { recursive: true, force: true });
  }
}

/**
 * @param {Record<string, string>} mounts
 * @param {Map<string, string>} scripts
 */
async function serve(mounts, scripts) {
  /** Files are kept in RAM, so that the server takes little of the processor from those being timed. */
  const files = new Map([["/", Promise.resolve(Buffer.from("<!doctype html>"))]]);
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname;
    const [prefix = "", folder = ""] = Object.entries(mounts).find(([prefix]) => path.startsWith(prefix)) ?? [];
    if (!scripts.has(path) && !files.has(path)) files.set(path, readFile(join(folder, path.slice(prefix.length))));
    const body = scripts.get(path) ?? (await files.get(path)?.catch(() => undefined));
    const headers = { "content-type": TYPES[extname(path)] ?? "application/octet-stream", ...HEADERS };
    response.writeHead(body ? 200 : 404, { ...headers, "content-length": Buffer.byteLength(body ?? "") }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Imports of `/lib/…` are left for the page, so that a module can use the built library. @param {string} module */
async function bundle(module) {
  const entryPoints = [join(root, "bench/speed", module)];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false, external: ["/lib/*"] });
  return outputFiles[0]?.text;
}

/**
 * Each contender's median. They take turns, so that a change in the machine's speed falls on all of them.
 * @template {string} Name
 * @param {number} rounds
 * @param {Record<Name, (round: number) => Promise<number | number[]>>} contenders each returns the times it took
 * @returns {Promise<Record<Name, number>>}
 */
export async function interleave(rounds, contenders) {
  const turns = Object.entries(contenders).map(([name, turn]) => ({ name, turn, times: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < rounds; round++) {
    for (const { turn, times } of turns) times.push(...[await turn(round)].flat());
  }
  return /** @type {Record<Name, number>} */ (
    Object.fromEntries(turns.map(({ name, times }) => [name, median(times)]))
  );
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/**
 * @param {string} work
 * @param {number} ours
 * @param {number} peer
 * @param {number} target
 * @returns {Row}
 */
export function row(work, ours, peer, target) {
  return { work, ours, peer, ratio: peer / ours, target };
}

/**
 * The texts of a data set's messages, in order.
 * @param {string} data the data folder
 * @param {string} set such as "realmem" (English) or "memdaily" (Chinese)
 * @returns {Promise<string[]>}
 */
export async function messageTexts(data, set) {
  const lines = (await readFile(join(data, set, "conversations.jsonl"), "utf8")).trim().split("\n");
  return lines.flatMap((line) => JSON.parse(line).messages.map((/** @type {{ text: string }} */ { text }) => text));
}
