// The page from its caches: with its host gone, and through an update.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import serveFolder from "sirv";
import { root } from "../../tools/lib/run.mjs";
import { test as base, expect } from "./support/fixtures.ts";
import { LibraryPage } from "./support/library-page.ts";

const PATH = "/some one/memory/";

const test = base.extend({
  /** A static host that lets nothing into the HTTP cache, counts its downloads, and can publish a new version. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async host({}, use) {
    const files = serveFolder(join(root, "dist/www"), { dev: true });
    const worker = await readFile(join(root, "dist/www/service-worker.js"), "utf8");
    const host = {
      requests: [],
      isUpdated: false,
      stop: () => server.close().closeAllConnections(),
      address: () => `http://127.0.0.1:${server.address().port}${PATH}`,
    };
    const server = createServer((request, response) => {
      request.url = decodeURI(request.url).replace(PATH, "/");
      host.requests.push(request.url);
      response.setHeader("Cache-Control", "no-store");
      if (request.url !== "/service-worker.js") return files(request, response);
      response.setHeader("Content-Type", "text/javascript");
      response.end(host.isUpdated ? worker.replace(/app: \{ name: "/, "$&next-") : worker);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(host);
    host.stop();
  },

  async www({ page, host }, use) {
    await page.goto(host.address());
    const www = new LibraryPage(page);
    await www.open("Settings");
    await expect(www.section("This page")).toContainText("It works with the network off.");
    await use(www);
  },
});

test("after one visit the page opens, imports and recalls by meaning with its host gone", async ({
  www,
  host,
  context,
  site,
}) => {
  const session = await context.newCDPSession(www.page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  const address = `${host.address()}index.html?lang=en`;
  await www.page.close();
  host.stop();
  const offline = new LibraryPage(await context.newPage());
  await offline.page.goto(address);
  site.addChat("Photo resizer", ["Remember: thumbnails are resized by a BullMQ worker", "Noted."]);
  await offline.import(site.export());
  await offline.indexed();
  await offline.open("Memories");
  await offline.page.getByRole("searchbox").fill("image scaling queue");
  await expect(offline.page.getByText("Closest in meaning")).toBeVisible();
  await expect(offline.memories).toContainText(["BullMQ"]);
  expect(await offline.backup()).toContain("BullMQ");

  await offline.open("Settings");
  await offline.page.getByRole("link", { name: "Privacy policy" }).click();
  const policy = await readFile(join(root, "docs/privacy.md"), "utf8");
  await expect(offline.page.getByRole("heading")).toHaveText(policy.match(/(?<=^#+ ).*/gm));
  await expect(offline.page.getByRole("row")).toHaveCount(policy.match(/^\| /gm).length);
  await expect(offline.page.getByRole("listitem")).toHaveCount(policy.match(/^- /gm).length);
  await expect(offline.page.getByRole("main")).not.toContainText(/\]\(|\*\*|[`|]/);
});

test("an update waits to be asked for, clears the old cache, and does not download the model again", async ({
  www,
  host,
}) => {
  const cacheNames = () => www.page.evaluate(() => caches.keys());
  const [, model] = await cacheNames();
  host.isUpdated = true;
  await www.page.evaluate(async () => void (await navigator.serviceWorker.ready).update());
  await expect(www.page.getByText("A new version is ready.")).toBeVisible();
  await Promise.all([www.page.waitForEvent("load"), www.button("Reload").click()]);
  await www.indexed();
  await expect(www.page.getByText("A new version is ready.")).toHaveCount(0);
  expect(await cacheNames()).toEqual([model, expect.stringContaining("#next-")]);
  expect(host.requests.filter((url) => url.endsWith("weights.bin"))).toHaveLength(1);
});
