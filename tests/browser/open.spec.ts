// `aforesaid open`: the command line's store in the library.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { CLI, Computer } from "./support/computer.ts";
import { NOTE } from "./support/examples.ts";
import { test as base, expect } from "./support/fixtures.ts";
import { LibraryPage } from "./support/library-page.ts";

const test = base.extend<{ served: { computer: Computer; url: URL } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async served({}, use, { outputDir }) {
    mkdirSync(outputDir, { recursive: true });
    const computer = new Computer(outputDir);
    const command = spawn(process.execPath, [CLI, "--store", computer.store, "open", "--no-browser"]);
    const ended = once(command, "exit");
    for await (const line of createInterface(command.stdout)) {
      if (!line.startsWith("http")) continue;
      await use({ computer, url: new URL(line) });
      command.kill();
    }
    expect(await ended).toEqual([0, null]);
  },
});

test("the library shows the store, follows it, and changes it", async ({ page, served: { computer, url } }) => {
  const library = new LibraryPage(page);
  await page.goto(url.href);
  await library.addNote(NOTE);
  expect(page.url()).not.toContain("key");
  expect(computer.run("list")).toContain(NOTE);

  await page.reload();
  await expect(library.memories).toHaveCount(1);
  computer.run("remember", "我对芒果过敏 <b>bold</b>");
  await expect(library.memories.filter({ hasText: "芒果过敏 <b>bold</b>" })).toHaveCount(1);

  await library.import(JSON.stringify([{ uuid: "c", chat_messages: [{ sender: "human", text: "Hello there" }] }]));
  await library.open("Chats");
  await expect(library.chats).toHaveCount(1);
  for (const view of ["Review", "Try", "Overview", "Settings"] as const) await library.open(view);
  await expect(page.getByRole("alert")).toHaveCount(0);

  await library.forget(NOTE);
  await expect.poll(() => computer.run("list")).not.toContain(NOTE);
  // Otherwise the browser would log that the command had stopped.
  await page.close();
});

test("the store answers only with the key, and only under its own address", async ({ served: { computer, url } }) => {
  computer.run("remember", NOTE);
  const authorization = `Bearer ${url.hash.split("=")[1]}`;
  async function ask(path: string, headers: Record<string, string>, method = "POST") {
    const [response] = await once(
      request(url, { path, method, headers }).end(method === "POST" ? "[]" : ""),
      "response",
    );
    return [response.statusCode, (await response.toArray()).join("")];
  }
  expect(await ask("/export", { authorization })).toEqual([200, expect.stringContaining(NOTE)]);
  expect(await ask("/export", {})).toEqual([401, ""]);
  expect(await ask("/export", { authorization: `Bearer ${"0".repeat(64)}` })).toEqual([401, ""]);
  expect(await ask("/export", { authorization, host: `elsewhere.invalid:${url.port}` })).toEqual([403, ""]);
  expect(await ask("/export", {}, "GET")).toEqual([404, ""]);
  expect(await ask("/close", { authorization })).toEqual([200, expect.stringContaining("no call named")]);
});
