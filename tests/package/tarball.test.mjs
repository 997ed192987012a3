// The package as its users get it: packed, installed outside the checkout, and run in Node and through each bundler.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { chromium, expect as impatient } from "@playwright/test";
import serveFolder from "sirv";
import * as vite from "vite";
import webpack from "webpack";
import { root } from "../../tools/lib/run.mjs";
import { launchOptions } from "../launch-options.mjs";
import { mockClaude } from "../node/mock-claude.mjs";
import { newPath } from "../node/support.mjs";
import { assertMainJob, output, projectWith } from "./support.mjs";

const expect = impatient.configure({ timeout: 60_000 });

const packed = newPath();
mkdirSync(packed);
// The build is done, and other tests are using it.
const tarball = join(
  packed,
  (await output(root, "npm", ["pack", "--ignore-scripts", "--pack-destination", packed])).trim(),
);
// As on a machine with no compiler.
const web = await projectWith(tarball, ["--omit=optional"]);
symlinkSync(join(root, "node_modules/@anthropic-ai"), join(web, "node_modules/@anthropic-ai"), "junction");
const app = join(web, "chat");
appendFileSync(join(app, "main.js"), "window.memory = memory;\n");

test("the tarball does the main job in Node", async () => {
  await assertMainJob(await projectWith(tarball));
});

test("without better-sqlite3, a store in RAM works, and one on disk uses Node's SQLite or says what to do", async () => {
  assert.match(await output(web, "node", ["remember.mjs"]), /BullMQ/);
  if (isBuiltin("node:sqlite")) return assertMainJob(web);
  await assert.rejects(output(web, "node", ["remember.mjs", "store"]), /npm install better-sqlite3.*storage_failed/s);
  assert.ok(!existsSync(join(web, "store")));
});

test("its types hold under each way of resolving modules, and agree with the Claude SDK's", async () => {
  cpSync(new URL("typed.ts", import.meta.url), join(web, "typed.ts"));
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  for (const module of ["nodenext", "preserve"]) {
    await output(web, "node", [tsc, "typed.ts", "--noEmit", "--strict", "--target", "es2022", "--module", module]);
  }
});

test("a server may import either build, and may bundle Node's", async () => {
  const browserBuild = `const { open } = await import("./node_modules/aforesaid/dist/lib/index.js");
    await open().catch((error) => console.log(error.message));`;
  assert.match(await output(web, "node", ["--input-type=module", "--eval", browserBuild]), /no workers here/);
  await bundle({
    target: "node",
    entry: "./remember.mjs",
    output: { path: join(web, "server"), filename: "main.cjs" },
  });
  assert.match(await output(web, "node", ["server/main.cjs"]), /BullMQ/);
});

test("a page with no bundler finds the worker, the wasm and the model", async (t) => {
  cpSync(join(web, "plain/index.html"), join(web, "index.html"));
  await inBrowser(await serve(t, web), (page) => expect(page.locator("pre")).toHaveText(/\[decision\] .*Hugo/));
});

test("the chat app remembers under Vite's dev server", async (t) => {
  const server = await vite.createServer({ root: app, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await inBrowser(server.resolvedUrls.local[0], chatTwice);
});

test("the chat app remembers when Vite builds it", async (t) => {
  await vite.build({ root: app, base: "/built/", logLevel: "error", build: { outDir: join(web, "built") } });
  await inBrowser(`${await serve(t, web)}built/`, chatTwice);
});

test("the chat app remembers when webpack builds it", async (t) => {
  await bundle({ entry: "./chat/main.js" });
  // webpack makes a classic script unless it is told otherwise.
  writeFileSync(
    join(web, "dist/index.html"),
    readFileSync(join(app, "index.html"), "utf8").replace('type="module"', ""),
  );
  await inBrowser(`${await serve(t, web)}dist/`, chatTwice);
});

async function bundle(options) {
  const defaults = { context: web, mode: "production", performance: false, optimization: { minimize: false } };
  const stats = await promisify(webpack)({ ...defaults, output: { path: join(web, "dist") }, ...options });
  assert.equal(stats.toString("errors-warnings"), "webpack compiled successfully");
}

async function serve(t, folder) {
  const server = createServer(serveFolder(folder, { dev: true }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

async function inBrowser(address, use) {
  const browser = await chromium.launch({ ...launchOptions, channel: "chromium" });
  const errors = [];
  try {
    const page = await browser.newPage();
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(address);
    await use(page);
  } finally {
    await browser.close();
    assert.deepEqual(errors, []);
  }
}

/** What is decided in one chat is listed, sent with a prompt in the next, and can be forgotten. */
async function chatTwice(page) {
  const claude = await mockClaude(["Noted.", "BullMQ retries for you."]);
  const say = async (text) => {
    await page.getByLabel("API key").fill("none");
    await page.getByLabel("API address").fill(claude.url);
    await page.getByLabel("Message").fill(text);
    await page.getByRole("button", { name: "Send" }).click();
  };
  try {
    await say("We decided to use BullMQ for the photo resizer's job queue.");
    await expect(page.getByRole("listitem")).toContainText("BullMQ");
    await page.getByRole("link", { name: "New chat" }).click();
    await expect(page.getByRole("progressbar")).toBeHidden();
    await say("Which job queue does the photo resizer use?");
    await expect(page.getByRole("log")).toContainText("BullMQ retries for you.");
    assert.match(claude.requests[1].body.messages[0].content[0].text, /^\[Known memories\].*\n.*BullMQ/);
    await page.getByRole("button", { name: "Forget" }).click();
    await expect(page.getByRole("listitem")).toHaveCount(0);
    assert.deepEqual(await page.evaluate(useLazyParts), ["invalid_file", true]);
  } finally {
    claude.close();
  }
}

/** The readers of zip and age are loaded on demand, the one by the page and the other by the worker. */
async function useLazyParts() {
  const zip = await memory.import(new Blob(["PK\x03\x04"])).catch(({ code }) => code);
  return [zip, (await (await memory.export({ passphrase: "a few good words" })).text()).startsWith("age-encryption")];
}
