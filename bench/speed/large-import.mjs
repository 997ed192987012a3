// `node bench/speed/large-import.mjs [MEGABYTES]` imports a generated export into the built page, kills the tab halfway,
// and imports it again in a new one. It leaves the page before the chats are embedded.
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import serveFolder from "sirv";
import { findChromium } from "../../tools/lib/chromium.mjs";
import { root, whenMain } from "../../tools/lib/run.mjs";
import { landmark, writeExport } from "./large-export.mjs";

const KILL_AT = 0.5;
const SAMPLE_MILLIS = 500;

/** @param {number} megabytes */
export async function importLarge(megabytes) {
  const folder = await mkdtemp(join(tmpdir(), "aforesaid-export-"));
  const file = join(folder, "export.zip");
  const made = await writeExport(file, megabytes);
  const server = createServer(serveFolder(join(root, "dist"), { dev: true }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${Object(server.address()).port}`;
  const browser = await chromium.launchPersistentContext(join(folder, "profile"), {
    executablePath: findChromium(),
    serviceWorkers: "block",
  });
  try {
    const session = await browser.browser()?.newBrowserCDPSession();
    const processes = async () => (await session?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
    const peakMegabytes = { largestProcess: 0, allProcesses: 0 };

    /** @param {number} until a share of the import */
    async function importInNewTab(until) {
      const page = await browser.newPage();
      await page.goto(`${origin}/www/?lang=en#files`);
      await page.locator("input[type=file]").setInputFiles(file);
      const watching = page.evaluate(watch, until);
      do {
        const sizes = await Promise.all((await processes()).map(({ id }) => megabytesOf(id)));
        const all = sizes.reduce((sum, size) => sum + size, 0);
        peakMegabytes.largestProcess = Math.max(peakMegabytes.largestProcess, ...sizes);
        peakMegabytes.allProcesses = Math.max(peakMegabytes.allProcesses, all);
      } while (!(await Promise.race([watching, sleep(SAMPLE_MILLIS)])));
      return { page, figures: await watching };
    }

    const first = await importInNewTab(KILL_AT);
    const crashed = first.page.waitForEvent("crash");
    for (const { type, id } of await processes()) if (type === "renderer") process.kill(id, "SIGKILL");
    await crashed;
    const second = await importInNewTab(1);
    await second.page.goto(`${origin}/model/pack.json`);
    const stored = await second.page.evaluate(inspect, [0, made.chats >> 1, made.chats - 1].map(landmark));
    return { made, killed: first.figures, resumed: second.figures, stored, peakMegabytes };
  } finally {
    await browser.close();
    server.closeAllConnections();
    server.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * Runs in the page, until its bar passes `until` or it shows how the import ended.
 * @param {number} until
 */
async function watch(until) {
  const started = performance.now();
  const frames = [];
  /** The seconds at which the bar passed each tenth. @type {number[]} */
  const tenths = [];
  for (let last = started; ; ) {
    await new Promise(requestAnimationFrame);
    frames.push(performance.now() - last);
    last = performance.now();
    const seconds = Math.round((last - started) / 100) / 10;
    const share = Number(document.querySelector("progress[aria-label^=Importing]")?.getAttribute("value"));
    while (tenths.length < Math.floor(share * 10)) tenths.push(seconds);
    const outcome = document.querySelector(".report p, [role=alert]")?.textContent;
    if (!outcome && !(share > until)) continue;
    frames.sort((one, other) => one - other);
    const [p99, worst] = [frames[Math.floor(frames.length * 0.99)], frames.at(-1)].map((time) => Math.round(time ?? 0));
    return { seconds, tenths, frameMillis: { p99, worst }, outcome };
  }
}

/** Runs in the page, with no model. @param {string[]} words */
async function inspect(words) {
  const library = "/lib/index.js";
  /** @type {import("../../js/index.ts").Aforesaid} */
  const memory = await (await import(library)).open({ model: null });
  const isFound = async (/** @type {string} */ word) =>
    (await memory.search(word, { in: "messages" }))[0]?.text.startsWith(word);
  const { chats, messages } = await memory.overview();
  return { chats, messages, found: await Promise.all(words.map(isFound)), backlog: await memory.backlog() };
}

/** A process's proportional share of RAM, or 0 where there is no `/proc` to ask. @param {number} id */
async function megabytesOf(id) {
  const usage = await readFile(`/proc/${id}/smaps_rollup`, "utf8").catch(() => "");
  return Math.round(Number(/^Pss: +(\d+)/m.exec(usage)?.[1] ?? 0) / 1024);
}

await whenMain(import.meta.url, async () => {
  console.dir(await importLarge(Number(process.argv[2] ?? 500)), { depth: 3, breakLength: 120 });
});
