// `node bench/speed/large-import.mjs [MEGABYTES]` imports a generated export in Chromium, kills the tab halfway,
// and imports it again in a new one. It closes the store before the chats are embedded.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { whenMain } from "../../tools/lib/run.mjs";
import { withChromium } from "./harness.mjs";
import { landmark, writeExport } from "./large-export.mjs";

const KILL_AT = 0.5;
const SAMPLE_MILLIS = 500;

/** @param {number} megabytes */
export async function importLarge(megabytes) {
  const folder = await mkdtemp(join(tmpdir(), "aforesaid-export-"));
  const path = join(folder, "export.zip");
  try {
    const made = await writeExport(path, megabytes);
    return await withChromium({}, async (open) => {
      const newTab = async () => {
        const tab = await open("large-import-page.mjs");
        await tab.call("open");
        await tab.page.locator("input").setInputFiles(path);
        return tab;
      };
      const first = await newTab();
      const browser = await first.page.context().browser()?.newBrowserCDPSession();
      const processes = async () => (await browser?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
      const peak = { tab: 0, browser: 0 };
      const sample = async () => {
        const sizes = await Promise.all((await processes()).map(({ id }) => megabytesOf(id)));
        peak.tab = Math.max(peak.tab, ...sizes);
        peak.browser = Math.max(
          peak.browser,
          sizes.reduce((sum, size) => sum + size, 0),
        );
      };
      const sampling = setInterval(() => sample().catch(() => {}), SAMPLE_MILLIS);
      try {
        const killed = await first.call("importChosen", KILL_AT, 0);
        const crashed = first.page.waitForEvent("crash");
        for (const { type, id } of await processes()) if (type === "renderer") process.kill(id, "SIGKILL");
        await crashed;
        const second = await newTab();
        const resumed = await second.call("importChosen", 1, killed.conversations);
        await sample();
        const after = await second.call("findAndClose", [0, made.chats >> 1, made.chats - 1].map(landmark));
        return { made, killed, resumed, after, peakMegabytes: peak };
      } finally {
        clearInterval(sampling);
      }
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A process's proportional share of RAM, or 0 where there is no `/proc` to ask. @param {number} id */
async function megabytesOf(id) {
  const usage = await readFile(`/proc/${id}/smaps_rollup`, "utf8").catch(() => "");
  return Math.round(Number(/^Pss: +(\d+)/m.exec(usage)?.[1] ?? 0) / 1024);
}

await whenMain(import.meta.url, async () =>
  console.dir(await importLarge(Number(process.argv[2] ?? 500)), { depth: 4 }),
);
