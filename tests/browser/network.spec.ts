// Playwright does not see what the engine's worker requests, so these watch from outside, through a proxy.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { NOTE, QUESTION } from "./support/examples.ts";
import { FOLDER } from "./support/extension.ts";
import { test as base, expect } from "./support/fixtures.ts";
import { type Recorder, startRecorder } from "./support/recorder.ts";

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
async function recorder({}, use: (recorder: Recorder) => Promise<void>) {
  const started = await startRecorder();
  await use(started);
  started.close();
}

const test = base.extend<{ watcher: Recorder; server: Recorder; maker: Recorder }>({
  watcher: recorder,
  server: recorder,
  /** Chromium asks about accounts and components whatever it is told, so it is given this to ask. */
  maker: recorder,
  switches: ({ watcher, maker }, use) =>
    use([
      `--proxy-server=127.0.0.1:${watcher.port}`,
      // Every other request goes through the proxy, even one to this machine.
      `--proxy-bypass-list=<-loopback>;127.0.0.1:${maker.port}`,
      `--gaia-url=http://127.0.0.1:${maker.port}`,
      `--component-updater=url-source=http://127.0.0.1:${maker.port}`,
    ]),
});

const post = (url: string) =>
  `fetch("${url}", { method: "POST", mode: "no-cors" }).then(() => "sent", () => "refused")`;

test("no request leaves while importing, saving, recalling and sending, though one planted in the engine's worker is caught", async ({
  extension,
  site,
  watcher,
  server,
}) => {
  site.addChat("Holiday", ["We decided to go to Lisbon in May.", "Lovely."], { at: "2026-03-01T10:00:00Z" });
  const chat = await extension.openChatKnowing(NOTE);
  const library = await extension.openLibrary();
  await library.import(site.export());
  await library.storedMemory("Lisbon");
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send();
  const panel = await extension.openPanel(chat.page);
  await expect(panel.page.getByText("1 memory added")).toBeVisible();
  expect(watcher.requests).toEqual([]);

  const planted = `http://127.0.0.1:${server.port}/v1/chat/completions`;
  await (await extension.engineWorker()).evaluate(post(planted));
  expect(watcher.requests).toEqual([planted]);
});

test("the browser lets the worker reach a local summariser's path alone, and a page not even that", async ({
  extension,
  watcher,
  server,
  consoleErrors,
}) => {
  const { page } = await extension.openLibrary();
  const worker = await extension.engineWorker();
  expect(await worker.evaluate(post(`http://127.0.0.1:${server.port}/other`))).toBe("refused");
  expect(await page.evaluate(post(`http://127.0.0.1:${server.port}/v1/chat/completions`))).toBe("refused");
  expect([...watcher.requests, ...server.requests]).toEqual([]);
  await page.close();
  await extension.killEngine();
  expect(consoleErrors.splice(0).filter((error) => !error.includes("Content Security Policy"))).toEqual([]);
});

base("the scripts that run on claude.ai, where the stand-in would answer them, name no way to make a request", () => {
  for (const script of ["content.js", "editor.js"]) {
    expect(readFileSync(join(FOLDER, script), "utf8")).not.toMatch(
      /\bfetch\b|XMLHttpRequest|sendBeacon|WebSocket|EventSource/,
    );
  }
});
