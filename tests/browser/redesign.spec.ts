// claude.ai will change. The extension then goes by roles and structure, and failing that it says so.

import { ORIGIN } from "../stand-in/site.ts";
import { NOTE, parts, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";
import { askTab } from "./support/tab.ts";

test("with no test ids and labels in German, turns are saved and memories added", async ({ extension, site }) => {
  Object.assign(site.options, { markup: "roles", labels: "de", replyPieces: 40 });
  const chat = await extension.openChatKnowing(NOTE);
  site.nextReply = "Step one: we decided to use MariaDB. It streams in slowly, with no flag to say when it has ended.";
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send(() => chat.sendButton.click());
  expect(parts(site.received[0])).toEqual({ lines: [expect.stringContaining(NOTE)], text: QUESTION });
  await expect(chat.page.getByRole("button", { name: "1 memory added" })).toBeVisible();
  const [id] = site.chats.keys();
  expect((await (await extension.openLibrary()).storedChat(id, 2)).messages).toMatchObject([
    { role: "user", text: QUESTION, at: expect.any(String) },
    { role: "assistant", text: site.nextReply },
  ]);
});

test("with nothing to go by, the icon and the strip say so, and offer copying and a diagnostic", async ({
  extension,
  site,
}) => {
  const old = site.addChat("Herons of Kent", ["Tell me about herons", "They wade."]);
  const chat = await extension.openChatKnowing(NOTE);
  site.options.markup = "bare";
  await chat.page.goto(`${ORIGIN}/chat/${old.id}`);
  await chat.expectStrip().toContain("The prompt box cannot be found");
  await chat.expectAccessibleStrip();
  const worker = await extension.serviceWorker();
  const badge = async () => {
    const [tab] = await chrome.tabs.query({ url: "https://claude.ai/*" });
    return chrome.action.getBadgeText({ tabId: tab.id });
  };
  await expect.poll(() => worker.evaluate(badge)).toBe("!");

  await chat.clickInStrip("Copy a diagnostic");
  await chat.expectStrip().toContain("Copied");
  const diagnostic = await chat.clipboard();
  expect(JSON.parse(diagnostic)).toMatchObject({ page: "chat", fault: "editor", matches: { header: 1, fieldset: 0 } });
  expect(diagnostic).not.toMatch(new RegExp(`heron|wade|${old.id}|${site.organisation}`, "i"));
  expect(await askTab(extension, chat, "diagnostic")).toBe(diagnostic);

  await chat.clickInStrip("Copy memories by hand");
  await chat.paste(QUESTION);
  await chat.clickInStrip("Copy the memory for this prompt");
  await expect.poll(async () => parts(await chat.clipboard()).lines).toEqual([expect.stringContaining(NOTE)]);
});

test("with a blank header the user can name no Project, and messages that cannot be read are owned up to", async ({
  extension,
  site,
}) => {
  const old = site.addChat("Birds", ["Tell me about herons", "They wade."]);
  const chat = await extension.openChatKnowing(NOTE);
  site.hold("header-loads");
  await chat.follow("Birds");
  await chat.say(QUESTION);
  await chat.write("Go on, please");
  await chat.clickInStrip("No Project");
  await chat.expectRows("ticked").toContain(`Missed your last message${NOTE}`);

  Object.assign(site.options, { markup: "roles", layout: "older" });
  await chat.goto(`/chat/${old.id}`);
  await chat.page.locator(".font-claude-response").first().waitFor();
  await chat.page.locator(".font-claude-response").evaluateAll((replies) => {
    for (const reply of replies) reply.replaceWith(...reply.childNodes);
  });
  await chat.expectStrip().toContain("messages cannot be read");
});
