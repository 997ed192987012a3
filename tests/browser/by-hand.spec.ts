// What the user asks for in the page: searching, remembering, and what the panel has a tab do.

import { NOTE, parts, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";
import { askEngine, askTab } from "./support/tab.ts";

const SNIPPET = "Review this for:\n\n- **bugs**\n- `style`";

for (const exposeEditor of [true, false]) {
  const way = exposeEditor ? "through the editor" : "when the page hides its editor";

  test(`the search inserts a memory, an excerpt or a snippet, ${way}`, async ({ extension, site }) => {
    site.options.exposeEditor = exposeEditor;
    const chat = await extension.openChatKnowing(NOTE);
    site.nextReply = "Grey herons nest in colonies called heronries.";
    await chat.say("Where do they nest?");
    await askEngine(extension, "keep", "Checklist", SNIPPET);
    await chat.follow("New chat");
    const pick = async (query: string, first: string) => {
      await extension.command(chat.page, "search");
      await chat.expectStrip().toContain("Add memories");
      await chat.page.keyboard.type(query);
      await chat.expectStrip().toContain(first);
      await chat.expectAccessibleStrip();
    };

    await pick("PostgreSQL", `Memory${NOTE}`);
    await chat.page.keyboard.press("Enter");
    await chat.expectRows("ticked").toContain(NOTE);
    await pick("heronries", site.nextReply);
    await chat.clickInStrip(site.nextReply);
    await pick("checkl", "SnippetChecklist");
    for (const key of ["ArrowDown", "ArrowUp", "Enter"]) await chat.page.keyboard.press(key);
    await expect(chat.editor).toBeFocused();
    await chat.page.keyboard.type("!");
    await chat.expectRows("ticked").toContain(NOTE);
    expect(site.received).toHaveLength(1);
    await chat.send();
    const { lines, text } = parts(site.received[1]);
    expect(lines).toEqual([expect.stringContaining(NOTE)]);
    expect(text.replace(/\n{3,}/, "\n\n")).toBe(`> ${site.nextReply}\n\n${SNIPPET}!`);

    // A chat gets a memory in a block only once, so a second pick is quoted.
    await pick("PostgreSQL", `Memory${NOTE}`);
    await chat.page.keyboard.press("Enter");
    await expect(chat.editor).toContainText(`> ${NOTE}`);
  });
}

test("what is remembered from a turn is announced, and Undo brings back what it replaced", async ({ extension }) => {
  const chat = await extension.openChatKnowing();
  await chat.say("Remember: the invoice service uses PostgreSQL");
  await chat.expectStrip().toMatch(/Remembered:.*PostgreSQL.*Undo/);
  await chat.expectAnnounced().toMatch(/Remembered:.*PostgreSQL/);
  await chat.expectAccessibleStrip();
  await chat.follow("New chat");
  await chat.say("Remember: the invoice service uses MariaDB now");
  await chat.expectStrip().toMatch(/Remembered:.*MariaDB/);
  expect(await askEngine(extension, "list")).toMatchObject([{ text: expect.stringContaining("MariaDB") }]);
  await chat.clickInStrip("Undo");
  await chat.expectStrip().toContain("No longer remembered");
  expect(await askEngine(extension, "list")).toMatchObject([{ text: expect.stringContaining("uses PostgreSQL") }]);
});

test("a note about the user is offered once for every chat, and a turn off the record says so", async ({
  extension,
}) => {
  const chat = await extension.openChatKnowing();
  const expectTiers = () => expect.poll(async () => (await askEngine(extension, "list")).map(({ tier }) => tier));
  await chat.say("Remember: I am allergic to peanuts");
  await chat.expectStrip().toMatch(/Remembered:.*peanuts.*Add to every chat/);
  await chat.expectAccessibleStrip("about-me");
  await expectTiers().toEqual(["reference"]);
  await chat.clickInStrip("Add to every chat");
  await chat.expectStrip().toContain("In “About me”");
  await expectTiers().toEqual(["core"]);
  await chat.clickInStrip("Undo");
  await chat.expectStrip().toContain("Undone:");
  await expectTiers().toEqual(["reference"]);

  await chat.follow("New chat");
  await chat.say("Remember: I am allergic to peanuts");
  await chat.say("Keep this out of your memory. My salary is 91,000 euros.");
  await chat.expectStrip().toContain("Off the record");
  await chat.expectStrip().not.toContain("Add to every chat");
  await chat.expectStrip().not.toMatch(/(1 memory missed).*\1/);
  await chat.expectAccessibleStrip("off-record");
  expect(await (await extension.openLibrary()).backup()).not.toContain("91,000");
});

test("selected text is remembered from the strip or by the shortcut, but not in an incognito chat", async ({
  extension,
  site,
}) => {
  const chat = await extension.openChatKnowing();
  const select = async (reply: string) => {
    site.nextReply = reply;
    await chat.say("Tell me more");
    await chat.page.locator(".standard-markdown p").last().selectText();
  };
  await select("Herons nest in colonies.");
  await chat.clickInStrip("Remember this");
  await chat.expectStrip().toMatch(/Remembered: Herons nest in colonies.*Undo/);
  await chat.goto("/new?incognito");
  await select("A secret plan.");
  await askTab(extension, chat, "rememberSelection");
  await chat.goto("/new");
  await select("Owls hunt at night.");
  await extension.command(chat.page, "remember");
  await chat.expectStrip().toContain("Remembered: Owls hunt");
  expect(await askEngine(extension, "list")).toHaveLength(2);
});

test("Claude's summary becomes pending memories, and sending one confirms it", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing();
  await chat.say("Hello");
  site.nextReply = `- ${NOTE}\n- I want releases on Tuesdays only`;
  for (const _ of ["once", "again"]) expect(await askTab(extension, chat, "summarise")).toBe(true);
  expect((await chat.editor.textContent()).match(/sum up this chat/g)).toHaveLength(1);
  expect(site.received).toHaveLength(1);
  await chat.send();
  await chat.expectStrip().toContain("2 lines of the summary wait for your review");
  expect(await askEngine(extension, "list")).toEqual([]);
  expect(await askEngine(extension, "list", { status: "pending" })).toHaveLength(2);

  await chat.follow("New chat");
  await chat.write(QUESTION);
  await chat.expectRows("unticked").toContain(`Not confirmed yet${NOTE}`);
  await chat.expectStrip().toContain("Nothing will be added");
  for (const which of ["ticked", "unticked"] as const) {
    await chat.clickInStrip(NOTE);
    await chat.expectRows(which).toContain(NOTE);
  }
  await chat.send();
  expect(site.received[2]).toBe(QUESTION);

  await chat.follow("New chat");
  await chat.write(QUESTION);
  await chat.expectRows("unticked").toContain(`Not confirmed yet${NOTE}`);
  await chat.clickInStrip(NOTE);
  await chat.expectRows("ticked").toContain(NOTE);
  expect(await askEngine(extension, "list")).toEqual([]);
  await chat.send();
  expect(parts(site.received[3]).lines).toEqual([expect.stringContaining(NOTE)]);
  await expect.poll(() => askEngine(extension, "list")).toMatchObject([{ text: NOTE }]);
});

test("a tab tells the panel its chat and sidebar, and takes a brief without losing the draft", async ({
  extension,
  site,
}) => {
  const old = site.addChat("Invoices", [`Remember: ${NOTE}`, "Noted."], { project: "billing" });
  const other = site.addChat("Birds", ["Tell me about herons", "They wade."]);
  const chat = await extension.openChat(`/chat/${old.id}`);
  await expect
    .poll(() => askTab(extension, chat, "state"))
    .toEqual({
      readable: true,
      conversation: old.id,
      scope: "default/billing",
      newChat: "https://claude.ai/project/billing",
      sidebar: [old.id, other.id],
      paused: false,
    });
  await expect.poll(() => askEngine(extension, "list")).toHaveLength(1);
  const { text: brief } = await askEngine(extension, "handOff", old.id);
  await chat.goto("/project/billing");
  await chat.write("My own words");
  expect(await askTab(extension, chat, "fill", brief)).toBe(true);
  await chat.send();
  expect(site.received).toEqual([`My own words\n\n${brief}`]);

  await chat.goto(`/share/${other.id}`);
  expect(await askTab(extension, chat, "state")).toMatchObject({ readable: false, sidebar: [] });
});
