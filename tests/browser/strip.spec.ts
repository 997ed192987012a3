// Nothing unseen: what will be added is shown first, with its source, and can be taken out.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { NOTE, parts, QUESTION, STANDING_NOTE } from "./support/examples.ts";
import { FOLDER } from "./support/extension.ts";
import { expect, test } from "./support/fixtures.ts";

test("the strip shows each memory's date and source, and the cost, just above the prompt box", async ({
  extension,
}) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.expectStrip().toBe("");
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.expectStrip().toMatch(/1 memory will be added.*about \d+ tokens[\s\S]+\d{4}-\d\d-\d\d.*your note/);
  expect(await chat.inStrip((frame) => frame.parentNode.querySelector("[role=status]").textContent)).toContain(
    "1 memory",
  );
  const box = await chat.page.locator("[data-cds=ChatComposer]").boundingBox();
  await expect
    .poll(() => chat.inStrip((frame) => frame.getBoundingClientRect().toJSON()))
    .toMatchObject({ x: box.x, width: box.width, bottom: expect.closeTo(box.y - 6, 0) });
});

test("a memory that is taken out stays out of the chat until it is put back", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE, STANDING_NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.expectStrip().toContain("2 memories will be added");
  await chat.clickInStrip(`Take out: ${NOTE}`);
  await chat.expectStrip().toContain("1 memory will be added");
  await chat.clickInStrip("Put back");
  await chat.expectStrip().toContain("2 memories will be added");
  await chat.clickInStrip(`Take out: ${NOTE}`);
  await chat.expectStrip().toContain("1 memory will be added");
  await chat.send();
  expect(parts(site.received[0])).toEqual({ lines: [expect.stringContaining(STANDING_NOTE)], text: QUESTION });

  await (await extension.openLibrary()).addNote("Always reply in British English");
  await chat.writeUntilOffered(QUESTION, "British English");
  await chat.send();
  expect(site.received[1]).not.toContain("PostgreSQL");
});

test("taking out works by keyboard, and at once, even while the engine is stalled", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  const resume = await extension.stallEngine();
  // Past Send and the strip's heading.
  for (const key of ["Tab", "Tab", "Tab", "Space"]) await chat.page.keyboard.press(key);
  await expect(chat.editor).toBeFocused();
  await chat.send();
  await resume();
  expect(site.received).toEqual([QUESTION]);
});

test("a chat gets each memory once, and the block does not become a memory", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send();
  const library = await extension.openLibrary();
  const [id] = site.chats.keys();
  expect((await library.storedChat(id, 2)).messages[0].text).toBe(QUESTION);
  expect(await library.stored("memory")).toMatchObject([{ text: NOTE }]);

  await library.addNote(STANDING_NOTE);
  await chat.goto(`/chat/${id}`);
  await chat.writeUntilOffered(QUESTION, STANDING_NOTE);
  await chat.expectStrip().not.toContain(NOTE);

  await library.forget(NOTE);
  await expect(library.section("Memories")).toContainText(`It was sent in 1 chat, and stays there: ${site.nextTitle}`);
});

test("a memory forgotten in the library leaves a strip that is showing it", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await (await extension.openLibrary()).forget(NOTE);
  await chat.expectStrip().toBe("");
  await chat.send();
  expect(site.received).toEqual([QUESTION]);
});

test("markup in a memory stays text, in the strip and in the message", async ({ extension, site }) => {
  const markup = "<img src=x onerror=alert(1)> **bold**";
  const chat = await extension.openChatKnowing(`${NOTE} ${markup}`);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.expectStrip().toContain(markup);
  await chat.send();
  expect(parts(site.received[0]).lines).toEqual([expect.stringContaining(markup)]);
});

test("a damaged model is owned up to, and what was said meanwhile is not lost", async ({
  extension,
  site,
  consoleErrors,
}) => {
  const broken = test.info().outputPath("extension");
  cpSync(FOLDER, broken, { recursive: true, filter: (path) => path !== join(FOLDER, "model/weights.bin") });
  await extension.restart(broken);
  const chat = await extension.openChat();
  await chat.write(`Remember: ${NOTE}`);
  await chat.expectStrip().toMatch(/Something failed.*model/);
  await chat.send();
  const [id] = site.chats.keys();
  await (await extension.openLibrary()).storedChat(id, 2);

  await extension.restart();
  // The browser itself logs each file that it cannot find.
  expect(consoleErrors.splice(0).filter((error) => !error.includes("ERR_FILE_NOT_FOUND"))).toEqual([]);
  await (await extension.openLibrary()).storedMemory("PostgreSQL");
});

test.describe("in Chinese and the dark", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });

  test("the strip speaks the browser's language and follows the page's theme", async ({ extension }) => {
    const chat = await extension.openChatKnowing("发票服务的数据库用 PostgreSQL");
    await chat.writeUntilOffered("发票服务用的是什么数据库？", "PostgreSQL");
    await chat.expectStrip().toMatch(/将附上 1 条记忆[\s\S]+你的笔记/);
    const isDark = () =>
      chat.inStrip((frame) => Number(/\d+/.exec(getComputedStyle(frame.firstElementChild).backgroundColor)) < 128);
    await expect.poll(isDark).toBe(true);
    await chat.page.evaluate(() => document.documentElement.setAttribute("data-mode", "light"));
    await expect.poll(isDark).toBe(false);
  });
});
