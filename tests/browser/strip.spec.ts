// Nothing unseen: what will be added is shown first, with its source, and can be taken out.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { NOTE, parts, QUESTION, STANDING_NOTE } from "./support/examples.ts";
import { FOLDER } from "./support/extension.ts";
import { expect, test } from "./support/fixtures.ts";
import { askEngine } from "./support/tab.ts";

test("the strip shows each memory's date and source, and the cost, just above the prompt box", async ({
  extension,
}) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.expectStrip().toBe("");
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.expectStrip().toMatch(/1 memory will be added.*about \d+ tokensYour notes\d{4}-\d\d-\d\d/);
  await chat.expectAnnounced().toContain("1 memory");
  await chat.clickInStrip("Options");
  await chat.expectAccessibleStrip();
  const box = await chat.page.locator("[data-cds=ChatComposer]").boundingBox();
  await expect
    .poll(() => chat.inStrip((frame) => frame.getBoundingClientRect().toJSON()))
    .toMatchObject({ x: box.x, width: box.width, bottom: expect.closeTo(box.y - 6, 0) });
});

test("a memory that is taken out stays out of the chat until it is put back", async ({ extension, site }) => {
  site.addChat("Herons", ["Tell me about herons", "They wade."]);
  const chat = await extension.openChatKnowing(NOTE, STANDING_NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.expectStrip().toContain("2 memories will be added");
  await chat.clickInStrip(NOTE);
  await chat.expectStrip().toContain("1 memory will be added");
  await chat.clickInStrip(NOTE);
  await chat.expectStrip().toContain("2 memories will be added");
  await chat.clickInStrip(NOTE);
  await chat.expectStrip().toContain("1 memory will be added");
  await chat.follow("Herons");
  await chat.expectRows("ticked").toContain(NOTE);
  await chat.follow("New chat");
  await chat.expectRows("unticked").toContain(NOTE);
  await chat.send(() => chat.sendButton.click());
  expect(parts(site.received[0])).toEqual({ lines: [expect.stringContaining(STANDING_NOTE)], text: QUESTION });

  await (await extension.openLibrary()).addNote("Always reply in British English");
  await chat.goto(`/chat/${[...site.chats.keys()][1]}`);
  await chat.writeUntilOffered(QUESTION, "British English");
  await chat.send();
  expect(site.received[1]).not.toContain("PostgreSQL");

  await chat.write(QUESTION);
  await extension.command(chat.page, "search");
  await chat.clickInStrip("Put back 1 unticked line");
  await chat.clickInStrip("Close");
  await chat.expectRows("ticked").toContain(NOTE);
});

test("taking out works by keyboard, and at once, even while the engine is stalled", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE, STANDING_NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  const resume = await extension.stallEngine();
  // Past Send and the strip's three buttons.
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Tab", "Space", "Escape"]) await chat.page.keyboard.press(key);
  await expect(chat.editor).toBeFocused();
  await chat.send();
  await resume();
  expect(parts(site.received[0])).toEqual({ lines: [expect.stringContaining(STANDING_NOTE)], text: QUESTION });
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

test("a memory is out of the strip while its forgetting can be undone, and is back after Undo", async ({
  extension,
}) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  const library = await extension.openLibrary();
  await library.open("Memories");
  await library.openMemory(NOTE);
  await library.holdUndo();
  await library.press("Forget");
  await chat.expectStrip().toBe("");
  expect(await askEngine(extension, "list")).toMatchObject([{ text: NOTE }]);
  await library.page.bringToFront();
  await library.button("Undo").click();
  await chat.expectRows("ticked").toContain(NOTE);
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
      chat.inStrip((frame) => Number(/\d+/.exec(getComputedStyle(frame.querySelector(".card")).backgroundColor)) < 128);
    await expect.poll(isDark).toBe(true);
    await chat.expectAccessibleStrip();
    await chat.page.evaluate(() => document.documentElement.setAttribute("data-mode", "light"));
    await expect.poll(isDark).toBe(false);

    // A reason is in the user's language, whatever the prompt's.
    await askEngine(extension, "propose", "- The photo resizer uses BullMQ for its job queue");
    await chat.write("Which job queue does the photo resizer use?");
    await chat.expectRows("unticked").toContain("尚未确认The photo resizer");
    await chat.expectStrip().toContain("Claude 的记录");
    await chat.say("记住：我对花生过敏");
    await chat.expectStrip().toMatch(/已记住.*花生.*每个对话都附上.*撤销/);
    await chat.expectAccessibleStrip("about-me-zh");
  });
});

test.describe("in Traditional Chinese", () => {
  test.use({ locale: "zh-TW" });

  test("the strip and the folded block speak it too", async ({ extension }) => {
    const chat = await extension.openChatKnowing("發票服務的資料庫用 PostgreSQL");
    await chat.writeUntilOffered("發票服務用的是什麼資料庫？", "PostgreSQL");
    await chat.expectStrip().toContain("將附上 1 則記憶");
    await chat.send();
    await expect(chat.page.getByRole("button", { name: "已附上 1 則記憶" })).toBeVisible();
  });
});

test("a thumb moves a memory's strength, and a row leads to its source", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing();
  await chat.say(`Remember: ${NOTE}`);
  const library = await extension.openLibrary();
  const expectStrength = () => expect.poll(async () => (await library.storedMemory("PostgreSQL")).strength);
  const { strength } = await library.storedMemory("PostgreSQL");
  await chat.follow("New chat");
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.clickInStrip("Helpful");
  await expectStrength().toBeGreaterThan(strength);
  const raised = (await library.storedMemory("PostgreSQL")).strength;
  await chat.clickInStrip("Not helpful");
  await chat.expectRows("unticked").toContain(NOTE);
  await expectStrength().toBeLessThan(raised);

  // The browser opens the tab itself, out of the stand-in's reach, so only its address is looked at.
  await chat.clickInStrip("Open the source");
  const worker = await extension.serviceWorker();
  const addresses = () => worker.evaluate(async () => (await chrome.tabs.query({})).map((tab) => tab.url));
  await expect.poll(addresses).toContain(`https://claude.ai/chat/${[...site.chats.keys()][0]}`);
});

test("in the shortcut mode nothing goes unasked, and when off nothing goes but chats are saved", async ({
  extension,
  site,
}) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.clickInStrip("Options");
  await chat.clickInStrip("On a shortcut");
  await chat.expectStrip().toMatch(/1 memory could be added.*Add \S*J/);
  await chat.send();
  await chat.write(QUESTION);
  await chat.expectStrip().toContain("could be added");
  await extension.command(chat.page, "add");
  await chat.expectRows("ticked").toContain(NOTE);
  await chat.send();

  await chat.goto("/new");
  await chat.write(QUESTION);
  await chat.expectStrip().toContain("could be added");
  await chat.clickInStrip("Options");
  await chat.clickInStrip("Never");
  await chat.send();
  expect(site.received.map((message) => parts(message).lines?.length)).toEqual([undefined, 1, undefined]);
  await (await extension.openLibrary()).storedChat([...site.chats.keys()][1], 2);
});

test("a sent block folds to one line, and the Share dialog says that the chat holds memories", async ({
  extension,
  site,
}) => {
  Object.assign(site.options, { labels: "de", mountedRows: 2 });
  const chat = await extension.openChatKnowing(NOTE);
  const reminderOnSharing = async () => {
    await chat.page.getByTestId("share-button").click();
    await expect(chat.page.getByRole("dialog")).toContainText("this chat holds memories");
    await chat.page.keyboard.press("Escape");
  };
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send();
  const folded = chat.page.getByRole("button", { name: "1 memory added" });
  expect((await folded.boundingBox()).height).toBeLessThan(25);
  await expect(chat.page.getByTestId("user-message").getByText(QUESTION)).toBeVisible();
  await folded.press("Enter");
  expect((await folded.boundingBox()).height).toBeGreaterThan(60);
  await reminderOnSharing();

  // Also when the message with the block is not on the page.
  await chat.say("Thanks");
  const [id] = site.chats.keys();
  await (await extension.openLibrary()).storedChat(id, 4);
  await chat.goto(`/chat/${id}`);
  await expect(chat.page.getByTestId("user-message")).toHaveText(["Thanks"]);
  await reminderOnSharing();
});

test("a line that may hold a secret goes only when it is ticked, and a last word says what it is", async ({
  extension,
  site,
}) => {
  const doubtful = "The invoice service database is at Xk7pQ2vLm9";
  const chat = await extension.openChatKnowing(doubtful);
  await chat.write(QUESTION);
  await chat.expectRows("unticked").toContain(`Held back: may hold a secret${doubtful}`);
  await chat.expectAccessibleStrip("maybe-secret");
  await chat.clickInStrip(doubtful);
  await chat.expectRows("ticked").toContain(doubtful);
  await chat.send();
  expect(parts(site.received[0]).lines).toEqual([expect.stringContaining(doubtful)]);

  // What the user has pinned is never retired, so the later word goes with it.
  const { id } = await askEngine(extension, "remember", "I live in Ghent", { at: "2026-03-01T10:00:00Z" });
  await askEngine(extension, "edit", id, { pinned: true });
  await chat.say("Remember: I have moved to Lisbon");
  await chat.expectStrip().toContain("Remembered");
  await chat.follow("New chat");
  await chat.writeUntilOffered(
    "Suggest a weekend walk near where I live in Ghent",
    "Said later, and may change another lineI have moved",
  );
  await chat.expectAccessibleStrip("last-word");
});
