// The offline page.

import { NOTE, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";

const SAID = "Remember: thumbnails are resized by a BullMQ worker";

function exportOf(site) {
  site.addChat("Photo resizer", [SAID, "Noted."], { at: "2025-04-02T09:00:00Z" });
  site.addChat("旅行计划", ["记住：我对花生过敏", "好的。"], { at: "2025-05-06T09:00:00Z" });
  return site.export();
}

test("an import is reported, lists its memories with their sources, and adds nothing twice", async ({ www, site }) => {
  await expect(www.section("Memories")).toContainText("No memories yet");
  const file = exportOf(site);
  await www.import(file);
  await expect(www.section("Import")).toContainText("New from conversations.json: 2 chats and 4 messages.");
  await expect(www.memories).toContainText([/花生.*2025-05-06.*旅行计划/, /BullMQ.*2025-04-02.*Photo resizer/]);

  await www.import(file, "again.json");
  await expect(www.section("Import")).toContainText("Nothing in again.json is new.");
  await www.page.reload();
  await expect(www.memories).toHaveCount(2);
});

test("an import shows its progress", async ({ www, site }) => {
  for (let chat = 0; chat < 400; chat++) site.addChat(`Chat ${chat}`, [`Question ${chat}?`, "An answer. ".repeat(300)]);
  const shares = await www.section("Import").evaluateHandle((section) => {
    const seen = new Set();
    const note = () => seen.add(section.querySelector("progress")?.value);
    new MutationObserver(note).observe(section, { subtree: true, childList: true, attributes: true });
    return seen;
  });
  await www.import(site.export());
  expect(await shares.evaluate((seen) => [...seen].filter((share) => share > 0).length)).toBeGreaterThan(0);
  await expect(www.section("Import")).toContainText("400 chats and 800 messages");
  await expect(www.page.getByRole("progressbar")).toHaveCount(0);
});

test("a file that cannot be imported says why, and changes nothing", async ({ www, site }) => {
  await www.addNote(NOTE);
  const before = await www.stored("chat");
  const files = [
    ["", /empty/],
    ['{"hello": 1}', /no Claude conversations/],
    [exportOf(site).slice(0, -40), /cut short|truncated|ends/],
  ] as const;
  for (const [content, cause] of files) {
    await www.import(content);
    await expect(www.page.getByRole("alert")).toContainText("This file cannot be imported.");
    await expect(www.page.getByRole("alert").locator("span")).toContainText(cause);
  }
  expect(await www.stored("chat")).toEqual(before);
});

test("a prompt shows its block, which can be copied, and an unrelated one shows none", async ({ www, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await www.addNote(NOTE);
  const prompt = www.page.getByRole("textbox", { name: "Try a prompt" });
  await prompt.fill(QUESTION);
  const block = www.page.getByRole("figure", { name: "The block" });
  await expect(block).toHaveText(/^\[Known memories\][\s\S]+PostgreSQL\s\[End of memories\]$/);
  await www.page.getByRole("button", { name: "Copy" }).click();
  await expect(www.page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await www.page.evaluate(() => navigator.clipboard.readText())).toBe(await block.textContent());

  await prompt.fill("Give me a pancake recipe");
  await expect(www.section("Try a prompt")).toContainText("Nothing would be added");
  await expect(block).toHaveCount(0);
});

test("search finds memories in either language", async ({ www, site }) => {
  await www.import(exportOf(site));
  await expect(www.memories).toHaveCount(2);
  for (const [query, found] of [
    ["thumbnails", "BullMQ"],
    ["过敏", "花生"],
    ["image scaling queue", "BullMQ"],
  ]) {
    await www.page.getByRole("searchbox").fill(query);
    await expect(www.memories.first()).toContainText(found);
  }
});

test("what is forgotten is gone from the backup, and a second import does not bring it back", async ({ www, site }) => {
  const file = exportOf(site);
  await www.import(file);
  await www.forget("BullMQ");
  expect(await www.backup()).toContain("旅行计划");
  await www.forget("花生", "Forget its whole chat");
  await www.import(file, "again.json");
  await expect(www.section("Import")).toContainText("again.json");
  expect(await www.backup()).not.toMatch(/BullMQ|花生|旅行计划/);
});

test("a backup of the page restores in the extension", async ({ www, extension }) => {
  await www.addNote(NOTE);
  const library = await extension.openLibrary();
  await library.import(await www.backup(), "backup.jsonl");
  await expect(library.memories).toContainText([NOTE]);
});

test("adding and forgetting work by keyboard, and the focus is never lost", async ({ www }) => {
  const { keyboard } = www.page;
  await expect(www.section("Memories")).toBeVisible();
  for (const name of ["Language", "Try a prompt", "Add a note"]) {
    await keyboard.press("Tab");
    await expect(www.page.locator(":focus")).toHaveAccessibleName(name);
  }
  await keyboard.type(`${NOTE}\n`);
  const forget = www.memories.getByRole("button", { name: "Forget", exact: true });
  await expect(forget).toHaveAccessibleDescription(NOTE);
  await forget.press("Enter");
  await expect(www.page.getByRole("button", { name: "Keep" })).toBeFocused();
  await keyboard.press("Escape");
  await expect(forget).toBeFocused();
  await keyboard.press("Enter");
  await expect(www.page.getByRole("button", { name: "Keep" })).toBeFocused();
  await keyboard.press("Shift+Tab");
  await keyboard.press("Enter");
  await expect(www.section("Memories").locator(":focus")).toHaveText("Forgotten.");
});

test("markup in a memory, a title or a file's name stays text", async ({ www, site }) => {
  const markup = "<img src=x onerror=alert(1)>";
  site.addChat(markup, [`Remember: ${NOTE} ${markup}`, "Noted."]);
  await www.import(site.export(), `${markup}.json`);
  await expect(www.section("Import")).toContainText(`${markup}.json`);
  await expect(www.memories).toContainText([`from “${markup}”`]);
  await www.page.getByRole("textbox", { name: "Try a prompt" }).fill(QUESTION);
  await expect(www.page.getByRole("figure")).toContainText(markup);
  await expect(www.page.locator("img")).toHaveCount(0);
});

test("a missing model is named", async ({ page, context, address, consoleErrors }) => {
  await context.route("**/model/**", (route) => route.fulfill({ status: 404 }));
  await page.goto(address);
  await expect(page.getByRole("alert").first()).toContainText("The model could not be loaded.");
  await page.close();
  // The browser itself logs each 404.
  expect(consoleErrors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
});

test.describe("in Traditional Chinese, in the dark, on a phone", () => {
  test.use({ locale: "zh-TW", colorScheme: "dark", viewport: { width: 320, height: 640 } });

  test("the page follows the browser, fits, and keeps a chosen language", async ({ www: { page } }) => {
    await page.getByRole("textbox", { name: "新增筆記" }).fill(`網址是 https://example.com/${"a".repeat(200)}`);
    await page.getByRole("button", { name: "新增" }).click();
    await expect(page.getByRole("listitem")).toContainText("你的筆記");
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hant");
    await expect(page.locator("html")).toHaveCSS("background-color", "rgb(27, 28, 27)");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

    await page.getByRole("combobox", { name: "語言" }).selectOption("简体中文");
    await page.reload();
    await expect(page.getByRole("heading", { name: "添加笔记" })).toBeVisible();
  });
});
