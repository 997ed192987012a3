// Chats, kept replies, and trying a prompt.

import type { Site } from "../stand-in/site.ts";
import { expectAccessibleState } from "./support/accessibility.ts";
import { LOFT_CHATS, LOFT_QUESTION, NOTE, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";
import type { LibraryPage } from "./support/library-page.ts";

const BIO = "Ceramics, slowly.\n\nEight wheels and one kiln.";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const clipboard = (www) => www.page.evaluate(() => navigator.clipboard.readText());

test("a search opens a long chat at the message, and a reply is kept under a name", async ({ www, site }) => {
  const filler = Array.from({ length: 60 }, (_, turn) => `Turn ${turn}.`);
  const opening = ["We decided to use Hugo for the studio website.", "Good choice."];
  site.addChat("Studio website", [...opening, ...filler, "Write the bio", BIO], { at: "2025-04-02T09:00:00Z" });
  site.addChat("Dinner", ["How long do I boil an egg?", "Seven minutes."], { at: "2025-05-06T09:00:00Z" });
  await www.import(site.export());
  await www.indexed();
  await www.open("Chats");
  await expect(www.chats).toContainText([/Dinner.*2 messages/, /Studio website.*64 messages/]);

  await www.page.getByRole("searchbox").fill("pottery oven");
  await expect(www.chats.first()).toContainText("kiln");
  await www.page.getByRole("searchbox").fill("kiln");
  await expect(www.chats.first().locator("mark")).toHaveText("kiln");
  await www.chats.first().getByRole("button").click();
  const found = www.dialog.locator("[aria-current=true]");
  await expect(found).toBeInViewport();
  await expect(www.section("Summary")).toContainText("Hugo");
  await www.dialog.getByText("Memories from this chat").click();
  await expect(www.dialog.getByRole("button", { name: "Hugo" })).toBeVisible();
  await found.getByRole("button", { name: "Keep" }).click();
  await www.dialog.getByRole("textbox", { name: "Name" }).fill("The bio");
  await www.press("Keep");
  await www.button("Earlier messages").click();
  await expect(www.section("Messages")).toContainText("Turn 2.");
  await expect(found).toHaveCount(0);
  await www.button("Later messages").click();
  await expect(found).toContainText("kiln");
  await www.press("Close");

  await www.page.getByRole("link", { name: "Kept replies" }).click();
  await www.section("The bio").getByRole("button", { name: "Copy" }).click();
  await expect.poll(() => clipboard(www)).toBe(BIO);
  await www.button("Forget").click();
  expect(await www.backup()).not.toContain("The bio");
});

test("chats move to a scope in bulk, which can be undone, named and forgotten", async ({ www, site }) => {
  for (const title of ["Roof", "Gutters", "Holiday"]) site.addChat(title, [`About ${title}?`, "Yes."]);
  await www.import(site.export());
  await www.open("Chats");
  const move = async () => {
    for (const name of ["Roof", "Gutters"]) await www.page.getByRole("checkbox", { name }).check();
    await www.button("Move").click();
    await www.dialog.getByRole("textbox").fill("house");
    await www.press("Move");
    await expect(www.chats.locator(".tag")).toHaveText(["house", "house"]);
  };
  await move();
  await www.button("Undo").click();
  await expect(www.page.getByRole("combobox", { name: "Scope" })).toHaveCount(0);
  await move();

  await www.open("Settings");
  const scopes = www.section("Scopes").getByRole("listitem");
  await scopes.filter({ hasText: "house" }).getByRole("button", { name: "Rename" }).click();
  await www.dialog.getByRole("textbox").fill("The cottage");
  await www.press("Save");
  await expect(scopes).toContainText([/Main.*1 chat/, /The cottage.*2 chats/]);
  await scopes.last().getByRole("button", { name: "Forget" }).click();
  await www.press("Forget");
  await expect(scopes).toHaveCount(1);
  expect(await www.backup()).not.toMatch(/Roof|Gutters|cottage/);
});

test("a prompt shows its block and why, which can be copied, and an unrelated one shows none", async ({ www }) => {
  await www.addNote(NOTE);
  await www.indexed();
  await www.open("Try");
  const prompt = www.page.getByRole("textbox", { name: "Your prompt" });
  await prompt.fill(QUESTION);
  const block = www.page.getByRole("figure", { name: "The block" });
  await expect(block).toHaveText(/^\[Known memories\][\s\S]+PostgreSQL\s\[End of memories\]$/);
  await expect(www.section("Why these").locator(".why")).toContainText("invoice");
  await www.button("Copy").click();
  await expect(www.button("Copied")).toBeVisible();
  expect(await clipboard(www)).toBe(await block.textContent());

  await www.button("Leave out").click();
  await expect(block).toHaveCount(0);
  await www.button("Put back the 1 left out").click();
  await expect(block).toBeVisible();

  await prompt.fill("Give me a pancake recipe");
  await expect(www.page.getByText("Nothing would be added")).toBeVisible();
  await expect(block).toHaveCount(0);
});

test("a near miss joins the block only when it is picked, and is not confirmed by that", async ({ www }) => {
  await www.page.evaluate(async (note) => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    await memory.propose(`- ${note}`);
    await memory.close();
  }, NOTE);
  await www.open("Try");
  await www.page.getByRole("textbox", { name: "Your prompt" }).fill(QUESTION);
  await expect(www.section("Near misses")).toContainText(NOTE);
  await expect(www.page.getByRole("figure")).toHaveCount(0);
  await www.button("Add").click();
  await expect(www.page.getByRole("figure")).toContainText(NOTE);
  await www.button("Leave out").click();
  await expect(www.page.getByRole("figure")).toHaveCount(0);
  expect(await www.storedMemory(NOTE)).toMatchObject({ status: "pending" });
});

test("of a pasted conversation, only the user's words become memories", async ({ www }) => {
  await www.open("Try");
  await www.page
    .getByRole("textbox", { name: "The conversation" })
    .fill(`You: Remember: ${NOTE}\nClaude: Noted. Remember: backups must run nightly.`);
  await www.button("Learn from it").click();
  await expect(www.section("Learn from a conversation")).toContainText("New: 1 chat and 2 messages.");
  await www.indexed();
  await www.open("Memories");
  await expect(www.memories).toHaveText([/PostgreSQL/]);
});

async function learnOfLoft(www: LibraryPage, site: Site) {
  for (const { title, texts, at } of LOFT_CHATS) site.addChat(title, texts, { at });
  await www.import(site.export());
  await www.indexed();
}

test("a prompt's lines stand under their chats, with their speakers, and a chat can be left out", async ({
  www,
  site,
}) => {
  await learnOfLoft(www, site);
  await www.open("Try");
  await www.page.getByRole("textbox", { name: "Your prompt" }).fill(LOFT_QUESTION);
  const [block, wall] = [www.page.getByRole("figure"), www.page.getByRole("list", { name: "Party wall 2026-11-30" })];
  await expect(www.page.getByRole("list", { name: "Loft quotes 2026-10-19" })).toContainText("Okafor");
  await expect(wall).toContainText("Claude said, and I agreed: Serve the party wall notice");
  await expect(wall).toContainText("You said: … Anyway the loft builder rang");
  await www.button("Show all of it").click();
  await expect(wall).toContainText("boiler");
  await expectAccessibleState(www.page, "try-chats");

  await www.page.locator(".from-chat", { has: wall }).getByRole("button", { name: "Leave out chat" }).click();
  await expect(block).not.toContainText("Party wall");
  await expect(block).toContainText("Okafor");
  await www.button("Put back the 1 left out").click();
  await expect(block).toContainText("Party wall");
});

test("a memory whose forgetting can still be undone is in no block and no brief", async ({ www, site }) => {
  await learnOfLoft(www, site);
  await www.open("Memories");
  await www.openMemory("Okafor");
  await www.holdUndo();
  await www.press("Forget");
  await www.open("Try");
  await www.page.getByRole("textbox", { name: "Your prompt" }).fill(LOFT_QUESTION);
  await expect(www.page.getByRole("figure")).toContainText("Party wall");
  await expect(www.page.getByRole("figure")).not.toContainText("Okafor");

  await www.open("Chats");
  await www.chats.getByRole("button", { name: "Loft quotes" }).click();
  await www.press("Brief for a new chat");
  await expect(www.dialog.locator(".block")).toContainText("Let's carry on");
  await expect(www.dialog.locator(".block")).not.toContainText("Okafor");
});
