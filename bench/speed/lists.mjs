// `node bench/speed/lists.mjs PROFILE`: how the built page's list of memories scrolls, on a real store of 100,000.
// The store takes minutes to make, so it is kept in that folder for the next run.

import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import serveFolder from "sirv";
import { findChromium } from "../../tools/lib/chromium.mjs";
import { root } from "../../tools/lib/run.mjs";

const PROFILE = process.argv[2];
if (!PROFILE) throw new Error("name a folder for the browser's profile");

const ROWS = 100_000;
const [FRAMES, PIXELS_A_FRAME, JUMPS] = [600, 40, 20];

/** Rows of one to three lines. @param {number} row */
const note = (row) =>
  `- Note ${row}: ${"the archive box holds old receipts and letters, ".repeat(1 + (row % 4))}shelf ${row}`;

/** Runs in the page. @param {number[]} plan */
async function measure([frames, pixels, jumps]) {
  const frame = () => new Promise(requestAnimationFrame);
  function isFilled() {
    const inSight = [...document.querySelectorAll(".paged > li")].filter((row) => {
      const { top, bottom } = row.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    });
    return inSight.length > 0 && !inSight.some((row) => row.matches(".waiting"));
  }

  const jumpMillis = [];
  for (let jump = jumps; jump > 0; jump--) {
    // The last jump's rows have to be measured first, which moves the page a little.
    await new Promise((resolve) => setTimeout(resolve, 300));
    const start = performance.now();
    scrollTo(0, (document.body.scrollHeight * jump) / jumps);
    do await frame();
    while (!isFilled());
    const row = document.querySelector("[aria-posinset]");
    const reached = Number(row?.ariaPosInSet) / Number(row?.ariaSetSize);
    if (!(Math.abs(reached - jump / jumps) < 0.01)) throw new Error(`a jump to ${jump / jumps} ended at ${reached}`);
    jumpMillis.push(performance.now() - start);
  }

  const frameMillis = [];
  let unfilled = 0;
  for (let last = await frame(); frameMillis.length < frames; ) {
    scrollBy(0, pixels);
    const now = await frame();
    frameMillis.push(now - last);
    last = now;
    if (!isFilled()) unfilled++;
  }
  return { frameMillis, jumpMillis, unfilled, drawn: document.querySelectorAll(".paged > li").length };
}

/** @param {number[]} times */
function spread(times) {
  const at = (/** @type {number} */ share) =>
    times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1]?.toFixed(1);
  return `median ${at(0.5)} ms, p95 ${at(0.95)} ms, worst ${at(1)} ms`;
}

// The weights never arrive, so that hours of embedding do not share the processor with what is measured.
const files = serveFolder(join(root, "dist/www"), { dev: true });
const server = createServer((request, response) => request.url?.endsWith("weights.bin") || files(request, response));
await once(server.listen(0, "127.0.0.1"), "listening");
const filled = join(PROFILE, "filled");
const browser = await chromium.launchPersistentContext(PROFILE, {
  executablePath: findChromium(),
  // A store belongs to an address, so the address stays the same whatever the port.
  args: [`--host-resolver-rules=MAP localhost 127.0.0.1:${Object(server.address()).port}, MAP * ~NOTFOUND`],
  viewport: { width: 1280, height: 800 },
  // Its cache would hold the last build.
  serviceWorkers: "block",
});
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(0);
  await page.goto("http://localhost/?lang=en#files");
  await page.getByRole("navigation").getByRole("link").first().waitFor();
  if (!existsSync(filled)) {
    const buffer = Buffer.from(Array.from({ length: ROWS }, (_, row) => note(row)).join("\n"));
    await page.locator("input[type=file]").setInputFiles({ name: "notes.md", mimeType: "text/markdown", buffer });
    console.log(await page.locator(".report p, [role=alert]").first().textContent());
    if (await page.locator(".report").isVisible()) writeFileSync(filled, "");
  }

  const start = performance.now();
  await page.getByRole("link", { name: "Memories", exact: true }).click();
  const rows = await page.locator("[aria-setsize]").first().getAttribute("aria-setsize");
  console.log(`A list of ${rows} appears in ${Math.round(performance.now() - start)} ms`);
  const { frameMillis, jumpMillis, unfilled, drawn } = await page.evaluate(measure, [FRAMES, PIXELS_A_FRAME, JUMPS]);
  console.log(`A frame, scrolling ${PIXELS_A_FRAME} px in each: ${spread(frameMillis)}`);
  console.log(`Frames with a row still to come: ${unfilled} of ${FRAMES}. Rows in the document: ${drawn}`);
  console.log(`A jump, until its rows are there: ${spread(jumpMillis)}`);
} finally {
  await browser.close();
  server.closeAllConnections();
  server.close();
}
