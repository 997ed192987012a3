// The strip with lines from several chats: one summary row that opens, and a chat that can be left out whole.

import type { Site } from "../stand-in/site.ts";
import { LOFT_CHATS, LOFT_QUESTION, parts } from "./support/examples.ts";
import type { Extension } from "./support/extension.ts";
import { expect, test } from "./support/fixtures.ts";

async function openChatAfterLoft(extension: Extension, site: Site) {
  for (const { title, texts, at } of LOFT_CHATS) site.addChat(title, texts, { at });
  const chat = await extension.openChatKnowing();
  const library = await extension.openLibrary();
  await library.import(site.export());
  await library.indexed();
  await library.page.close();
  return chat;
}

test("one row names the chats, and opens to every line under its chat, with its speaker", async ({
  extension,
  site,
}) => {
  const chat = await openChatAfterLoft(extension, site);
  await chat.write(LOFT_QUESTION);
  await chat.expectStrip().toMatch(/memories will be added.*tokens(?=.*Loft quotes)(?=.*Party wall)/);
  await chat.expectStrip().not.toContain("Okafor");
  expect(await chat.inStrip((frame) => frame.offsetHeight)).toBeLessThan(45);
  await chat.expectAccessibleStrip();

  await chat.clickInStrip("will be added");
  await chat.expectStrip().toMatch(/Loft quotes2026-10-19Leave out chat.*Okafor/);
  await chat
    .expectStrip()
    .toMatch(/Party wall2026-11-30Leave out chat.*Claude said, and I agreed: Serve the party wall/);
  await chat.expectAccessibleStrip();
  // Of a long quotation, the rest is one click away.
  await chat.expectRows("ticked").toMatch(/You said: … Anyway the loft builder rang/);
  await chat.expectStrip().not.toContain("boiler");
  await chat.clickInStrip("Show all of it");
  await chat.expectRows("ticked").toMatch(/You said: .*boiler.*Anyway the loft builder rang/);

  await chat.clickInStrip("Claude said");
  await chat.expectRows("unticked").toContain("Serve the party wall notice");
  const shown = await chat.inStrip((frame) =>
    [...frame.querySelectorAll<HTMLElement>("li:has(:checked) .said")].map(({ dataset }) => dataset.text),
  );
  await chat.send();
  const { lines } = parts(site.received[0]);
  expect(lines).toHaveLength(shown.length);
  expect(lines).toEqual(expect.arrayContaining(shown.map((text) => expect.stringContaining(text))));
  expect(site.received[0]).not.toContain("Serve the");

  // The list stays as the user left it.
  await chat.goto("/new");
  await chat.write(LOFT_QUESTION);
  await chat.expectStrip().toContain("Party wall2026-11-30");
});

test("a chat is left out at once, stays out of this conversation alone, and can be put back", async ({
  extension,
  site,
}) => {
  const chat = await openChatAfterLoft(extension, site);
  await chat.writeUntilOffered(LOFT_QUESTION, "Serve the");
  await chat.clickInStrip("Leave out chat: Party wall");
  await chat.expectRows("unticked").toContain("Serve the");
  await chat.expectAccessibleStrip();
  await chat.clickInStrip("Put back: Party wall");
  await chat.expectRows("ticked").toContain("Serve the");

  const resume = await extension.stallEngine();
  await chat.clickInStrip("Leave out chat: Party wall");
  await chat.send();
  await resume();
  expect(parts(site.received[0]).lines).toEqual([expect.stringContaining("Okafor")]);

  const id = [...site.chats.keys()].at(-1);
  const library = await extension.openLibrary();
  await library.storedChat(id, 2);
  await library.addNote("Always reply in British English");
  await chat.goto(`/chat/${id}`);
  await chat.writeUntilOffered(LOFT_QUESTION, "British English");
  await chat.expectStrip().not.toContain("Party wall");
  await (await extension.openChat()).writeUntilOffered(LOFT_QUESTION, "down to me");

  await chat.clickInStrip("Options");
  await chat.expectStrip().toContain("Left out of this chatPut back Party wall");
  await chat.expectAccessibleStrip();
  await chat.clickInStrip("Put back Party wall");
  await chat.expectRows("ticked").toContain("down to me");
});

test("the list opens, and a chat is left out, by keyboard", async ({ extension, site }) => {
  const chat = await openChatAfterLoft(extension, site);
  await chat.write(LOFT_QUESTION);
  await chat.expectStrip().toContain("Party wall");
  const focused = () => chat.inStrip((frame) => (frame.getRootNode() as ShadowRoot).activeElement?.ariaLabel);
  // Past Send and the strip's first two buttons.
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter", "Tab"]) await chat.page.keyboard.press(key);
  const [, title] = /^Leave out chat: (.+)/.exec(await focused());
  await chat.page.keyboard.press("Enter");
  expect(await focused()).toBe(`Put back: ${title}`);
  await chat.page.keyboard.press("Escape");
  await chat.send();
  expect(parts(site.received[0]).text).toBe(LOFT_QUESTION);
  expect(site.received[0]).not.toContain(title === "Party wall" ? "Serve the" : "Okafor");
});

test("an excerpt that came too late goes with the next message, whatever that says", async ({ extension, site }) => {
  const chat = await openChatAfterLoft(extension, site);
  await chat.writeUntilOffered(LOFT_QUESTION, "Serve the");
  await chat.editor.clear();
  const resume = await extension.stallEngine();
  await chat.say(LOFT_QUESTION);
  await resume();
  await chat.expectStrip().toContain("missed that message");
  await chat.writeUntilOffered("Go on, please", "Missed your last messageYou said: ");
  await chat.send();
  expect(site.received[0]).toBe(LOFT_QUESTION);
  expect(parts(site.received[1]).lines).toContainEqual(expect.stringMatching(/Party wall\. I said: .*down to me/));
});
