import { expect } from "@playwright/test";
import { NOTE, parts, QUESTION } from "../browser/support/examples.ts";
import { test } from "./firefox.ts";

test("the strip's search works by keyboard, and the sent block folds", async ({ firefox, site }) => {
  site.options.flattensBreaks = true;
  const chat = await firefox.openChat();
  const { page } = chat;
  // A narrower window has no sidebar.
  await page.setViewport({ width: 900, height: 600 });
  await page.keyboard.type(`Remember: ${NOTE}`);
  await chat.send();
  await chat.expectStrip().toContain("Remembered");
  await page.click('nav a[href="/new"]');
  await page.click('[data-testid="chat-input"]');
  await page.keyboard.type(QUESTION);
  await chat.openList();
  await chat.expectStrip().toMatch(/will be added.*PostgreSQL/s);

  // Past Send, to the strip's first button.
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await chat.expectStrip().toContain("Add memories");
  await page.keyboard.type("invoice");
  await chat.expectStrip().toMatch(/Chat.*Remember:/);
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("Why?");
  await chat.expectStrip().toMatch(/will be added.*PostgreSQL/s);
  const { lines, text } = parts(await chat.send());
  expect(lines).toEqual([expect.stringContaining(NOTE)]);
  // Either message of the chat may have come second.
  expect(text.split("\n\n")).toEqual([QUESTION, expect.stringMatching(/^> (Remember: .+|Understood\.)$/), "Why?"]);
  expect(await page.$eval("[data-aforesaid]", (block) => block.clientHeight)).toBeLessThan(25);
});
