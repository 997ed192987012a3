// A browser and the package, in step through a folder, and through the native messaging host.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { Computer, PASSPHRASE } from "./support/computer.ts";
import { NOTE, parts, QUESTION } from "./support/examples.ts";
import type { Extension } from "./support/extension.ts";
import { test as base, expect } from "./support/fixtures.ts";
import { LibraryPage } from "./support/library-page.ts";

const test = base.extend<{ computer: Computer }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async computer({}, use, { outputDir }) {
    mkdirSync(outputDir, { recursive: true });
    const computer = new Computer(outputDir);
    await use(computer);
    await computer.close();
  },
});

/** Nobody can click the browser's picker here, so it answers with a real handle from the origin's private files. */
async function turnOn({ page }: LibraryPage, passphrase: string) {
  await page.evaluate(() => {
    window.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle("Memories", { create: true });
  });
  await page.getByRole("button", { name: "Choose a folder…" }).click();
  await page.getByLabel("Passphrase", { exact: true }).fill(passphrase);
  for (const again of await page.getByLabel("Passphrase again").all()) await again.fill(passphrase);
  await page.getByRole("button", { name: "Turn on sync" }).click();
}

/** The user's service: makes the browser's folder the same as one on disk. */
async function carryIn(page: Page, folder: string) {
  const files = readdirSync(folder).map((name) => [name, [...readFileSync(join(folder, name))]]);
  await page.evaluate(async (files) => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("Memories", { create: true });
    for await (const name of folder.keys()) if (!files[name]) await folder.removeEntry(name);
    for (const [name, bytes] of Object.entries(files)) {
      const file = await folder.getFileHandle(name, { create: true });
      await new Blob([new Uint8Array(bytes)]).stream().pipeTo(await file.createWritable());
    }
  }, Object.fromEntries(files));
}

/** And the other way. */
async function carryOut(page: Page, folder: string) {
  const files = await page.evaluate(async () => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("Memories");
    const read = async (file) => [file.name, [...new Uint8Array(await (await file.getFile()).arrayBuffer())]];
    return Array.fromAsync(folder.values(), read);
  });
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, bytes] of files) writeFileSync(join(folder, name), Buffer.from(bytes));
}

async function syncNow(library: LibraryPage) {
  await library.open("Settings");
  await library.button("Sync now").click();
  await expect(library.button("Sync now")).toBeVisible();
  await expect(library.section("Sync").getByRole("alert")).toHaveCount(0);
}

const sharing = ({ page }: LibraryPage) => page.getByRole("checkbox", { name: "Share with this computer" });

/** The first time, the extension reloads. Gives the settings that it opens again. */
async function share(extension: Extension, library: LibraryPage) {
  await extension.allowReloading();
  await library.open("Settings");
  const [reopened] = await Promise.all([extension.context.waitForEvent("page"), sharing(library).click()]);
  return new LibraryPage(reopened);
}

test("the page joins a folder that Node set up, still syncs after a reload, and passes forgetting on", async ({
  www,
  computer,
}) => {
  const folder = join(computer.home, "Memories");
  mkdirSync(folder);
  computer.run("remember", NOTE);
  computer.run("sync", folder);
  await carryIn(www.page, folder);
  await www.open("Settings");
  await turnOn(www, "some other passphrase");
  await expect(www.section("Sync").getByRole("alert")).toContainText("not this folder’s passphrase");
  await www.button("Cancel").click();
  await turnOn(www, PASSPHRASE);
  await expect(www.section("Sync")).toContainText("Syncing through “Memories”");

  await www.page.reload();
  await www.addNote("我对芒果过敏");
  await www.forget(NOTE);
  await syncNow(www);
  await carryOut(www.page, folder);
  expect(JSON.parse(computer.run("list", "--json")).map(({ text }) => text)).toEqual(["我对芒果过敏"]);
  await www.button("Turn off sync").click();
  await expect(www.button("Choose a folder…")).toBeVisible();
});

test("the extension sets a folder up, and goes on reading it by itself after a restart", async ({
  extension,
  computer,
}) => {
  const folder = join(computer.home, "Memories");
  const library = await extension.openLibrary();
  await library.addNote("我对芒果过敏");
  await library.open("Settings");
  await turnOn(library, PASSPHRASE);
  await expect(library.section("Sync")).toContainText("Syncing through “Memories”");
  await carryOut(library.page, folder);
  computer.run("sync", folder);
  expect(computer.run("list")).toContain("我对芒果过敏");
  computer.run("remember", NOTE);
  await carryIn(library.page, folder);

  await extension.restart();
  await expect((await extension.openLibrary()).memories.filter({ hasText: NOTE })).toHaveCount(1);
});

test("what is said on claude.ai is found over MCP, and what is saved over MCP reaches the prompt box", async ({
  extension,
  computer,
  site,
}) => {
  await extension.consentTo({ permissions: ["nativeMessaging"] });
  const chat = await extension.openChat();
  await chat.say("We decided to use BullMQ for the job queue.");
  const before = await extension.openLibrary();
  await expect(before.memories.filter({ hasText: "BullMQ" })).toHaveCount(1);
  const library = await share(extension, before);
  await expect(library.page.getByRole("alert")).toContainText(/did not answer.*host not found/);

  computer.run("connect", "--profile", extension.profile);
  await sharing(library).click();
  await expect.poll(() => computer.found("Which job queue do we use?")).toContain("BullMQ");

  await extension.restart();
  const next = await extension.openChat();
  const { memory } = await computer.tool("save_memory", { content: NOTE });
  await next.writeUntilOffered(QUESTION, "PostgreSQL");
  await next.send();
  const { lines, text } = parts(site.received.at(-1));
  expect([lines[0], text]).toEqual([expect.stringContaining(NOTE), QUESTION]);

  await (await extension.openLibrary()).forget(NOTE);
  await expect.poll(() => computer.found(QUESTION)).not.toContain(memory.content);
  const exchange = join(computer.store, "extension");
  expect(readdirSync(exchange).filter((name) => readFileSync(join(exchange, name)).includes(NOTE))).toEqual([]);
});

test("two profiles that are open at once keep in step, in what they remember and in what they forget", async ({
  extension,
  computer,
}) => {
  const profiles = [extension, await extension.another()];
  const libraries = [];
  for (const profile of profiles) {
    computer.run("connect", "--profile", profile.profile);
    await profile.consentTo({ permissions: ["nativeMessaging"] });
    libraries.push(await share(profile, await profile.openLibrary()));
  }
  const [here, there] = libraries;
  await here.addNote(NOTE);
  await there.open("Memories");
  await expect(there.memories).toContainText([NOTE]);
  await there.forget(NOTE);
  await expect(here.memories).toHaveCount(0);
  await profiles[1].discard();
});

test("a chat of over 1 MB crosses the host both ways", async ({ extension, computer }) => {
  const exported = (uuid: string) => {
    const text = `Here is the dump.\n\`\`\`\nstart${" ".repeat(1_500_000)}end of ${uuid}\n\`\`\``;
    return JSON.stringify([{ uuid, name: uuid, chat_messages: [{ uuid: `${uuid}-1`, sender: "assistant", text }] }]);
  };
  writeFileSync(join(computer.home, "conversations.json"), exported("node"));
  computer.run("import", "--no-wait", join(computer.home, "conversations.json"));
  computer.run("connect", "--profile", extension.profile);
  await extension.consentTo({ permissions: ["nativeMessaging"] });
  const library = await extension.openLibrary();
  await library.import(exported("browser"));
  const reopened = await share(extension, library);
  await reopened.open("Chats");
  await expect(reopened.chats.filter({ hasText: "node" })).toHaveCount(1);
  await expect.poll(() => computer.run("export").includes("end of browser")).toBe(true);
});
