import { setTimeout } from "node:timers/promises";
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
  await chat.expectStrip().toMatch(/will be added.*PostgreSQL/s);
  const { x, y } = await (await page.$("[data-cds=ChatComposer]")).boundingBox();
  // The list's last row is just above the prompt box.
  for (const outcome of ["Nothing will be added", "1 memory will be added"]) {
    await page.mouse.click(x + 80, y - 26);
    await chat.expectStrip().toContain(outcome);
  }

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

test("a page that hides its editor and reads it late gets the next block, and the strip's Undo works", async ({
  firefox,
  site,
}) => {
  Object.assign(site.options, { exposeEditor: false, copiesDraftLate: true });
  const chat = await firefox.openChat();
  const { page } = chat;
  await page.setViewport({ width: 900, height: 600 });
  const say = async (text: string, isReady = async () => {}) => {
    await page.click('nav a[href="/new"]');
    await page.click('[data-testid="chat-input"]');
    await page.keyboard.type(text);
    await isReady();
    await setTimeout(100);
    return chat.send();
  };
  await say(`Remember: ${NOTE}`);
  await chat.expectStrip().toContain("Remembered");
  expect(await say(QUESTION, () => chat.expectStrip().toContain("will be added"))).toBe(QUESTION);
  await chat.expectStrip().toContain("while you type");
  const inTheBox = () =>
    expect.poll(() => page.$eval('[data-testid="chat-input"]', (box) => box.textContent)).toContain(NOTE);
  expect(parts(await say(QUESTION, inTheBox))).toEqual({ lines: [expect.stringContaining(NOTE)], text: QUESTION });

  await say("Remember: the office printer is on the third floor");
  await chat.expectStrip().toMatch(/Remembered.*printer/);
  await page.focus('[data-testid="chat-input"]');
  // Send is off while the box is empty, so the strip's first button is next.
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await chat.expectStrip().toContain("No longer remembered");
});
