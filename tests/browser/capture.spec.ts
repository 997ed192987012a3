// What the extension saves of a chat, and that the page and the export agree on it.

import { expect, test } from "./support/fixtures.ts";

const USER_TEXT = [
  "Remember: the importer retries a job three times. Here is `retry()`:",
  "```python\n# We decided to use Celery\nfor _ in range(3):\n    run()\n```",
  "> I prefer tabs, says the old README",
  "- what's wrong with **it**?",
].join("\n\n");

const REPLY = [
  "## What's wrong",
  "It **never** waits. See [the guide](https://example.com/retry) and `sleep()`.",
  "1. Wait\n2. Try again",
  "```python\nsleep(2 ** attempt)\n```",
  "| Try | Wait |\n|---|---|\n| 1 | 2 s |",
].join("\n\n");

const AT = "2025-04-02T20:30:00Z";
const texts = (chat) => chat.messages.map(({ text }) => text);
const keys = (chat) => chat.messages.map(({ key }) => key);

for (const layout of ["merged", "older"] as const) {
  test.describe(`in the ${layout} layout`, () => {
    test.use({ timezoneId: "Asia/Shanghai" });
    test.beforeEach(({ site }) => {
      site.options.layout = layout;
    });

    test("an old chat keeps its code and quotes, and only the ids and times that the page has", async ({
      extension,
      site,
    }) => {
      const old = site.addChat("Retries", [USER_TEXT, REPLY, "Thanks", "You're welcome."], { at: AT });
      await extension.openChat(`/chat/${old.id}`);
      const { conversation, messages } = await (await extension.openLibrary()).storedChat(old.id, 4);
      expect(conversation).toMatchObject({ title: "Retries", scope: "default" });
      expect(messages[0].text).toBe(USER_TEXT);
      const [first, , third, fourth] = old.messages.map(({ id }) => id);
      const none = [undefined, undefined, undefined, undefined];
      const times = ["2025-04-03T04:30:00+08:00", undefined, "2025-04-03T04:32:00+08:00", undefined];
      expect(messages.map(({ alias }) => alias)).toEqual(
        layout === "merged" ? [first, undefined, third, fourth] : none,
      );
      expect(messages.map(({ at }) => at)).toEqual(layout === "merged" ? times : none);
    });

    test("a turn is saved only when it is finished, and with today's date", async ({ extension, site }) => {
      const old = site.addChat("Herons", ["Tell me about herons", "They wade."]);
      const chat = await extension.openChat(`/chat/${old.id}`);
      const library = await extension.openLibrary();
      await library.storedChat(old.id, 2);
      const [start, end] = [site.hold("reply-starts"), site.hold("reply-ends")];
      site.nextReply = "Mostly fish, and sometimes frogs.";
      await chat.write("What do they eat?");
      await chat.page.keyboard.press("Enter");

      // A new title makes the extension save what it holds to be finished.
      for (const [title, release] of [
        ["Waiting", start],
        ["Streaming", end],
      ] as const) {
        await expect(chat.page.getByTestId("transcript-row").last()).toContainText(
          title === "Waiting" ? "Retry" : "Mostly",
        );
        await chat.page.evaluate((title) => (document.title = `${title} - Claude`), title);
        await expect
          .poll(() => library.stored("chat"))
          .toMatchObject([{ conversation: { title }, messages: [{}, {}] }]);
        release();
      }
      const saved = await library.storedChat(old.id, 4);
      expect(texts(saved).slice(2)).toEqual(["What do they eat?", site.nextReply]);
      expect(saved.messages.map(({ at }) => at !== undefined)).toEqual([false, false, true, true]);
    });

    test("an edit and a retry set aside what they replace", async ({ extension, site }) => {
      const chat = await extension.openChat();
      const library = await extension.openLibrary();
      await chat.say("Name a colour");
      const [id] = site.chats.keys();
      await library.storedChat(id, 2);
      site.nextReply = "Teal.";
      await chat.send(() => chat.page.getByRole("button", { name: "Retry" }).click());
      const standing = ({ messages }) => texts({ messages: messages.filter(({ abandoned }) => !abandoned) });
      expect(standing(await library.storedChat(id, 3))).toEqual(["Name a colour", "Teal."]);

      site.nextReply = "Heron.";
      await chat.page.getByRole("button", { name: "Edit" }).click();
      await chat.page.getByLabel("Edit message").fill("Name a bird");
      await chat.send();
      expect(standing(await library.storedChat(id, 5))).toEqual(["Name a bird", "Heron."]);
    });

    for (const order of [
      ["page", "export"],
      ["export", "page"],
    ]) {
      test(`a chat from the ${order.join(" and then the ")} is stored once, with the same ids`, async ({
        extension,
        site,
      }) => {
        const old = site.addChat("Retries", [USER_TEXT, REPLY, "ok", "Anything else?", "ok", "Goodbye."], { at: AT });
        const chat = await extension.openChat();
        const library = await extension.openLibrary();
        await library.accountIsBound();
        const file = site.export();
        const stores = [];
        for (const source of order) {
          if (source === "export") await library.import(file);
          else {
            // Only the page has this title, so its arrival shows that the page was read.
            old.title = "Retries, as shown";
            await chat.goto(`/chat/${old.id}`);
            await expect.poll(() => library.stored("chat")).toMatchObject([{ conversation: { title: old.title } }]);
          }
          await library.storedMemory("three times");
          const memories = (await library.stored("memory")).map(({ id, evidence }) => [id, evidence.length]);
          stores.push({ messages: keys(await library.storedChat(old.id, 6)), memories });
        }
        expect(stores[1]).toEqual(stores[0]);
        const memories = await library.stored("memory");
        expect(memories.filter(({ text }) => text.includes("three times"))).toMatchObject([{ evidence: [{}] }]);
        // These stand only in the code and the quotation.
        expect(memories.filter(({ text }) => /Celery|tabs/.test(text))).toEqual([]);
        const { messages } = await library.storedChat(old.id, 6);
        expect(messages.map(({ alias }) => alias)).toEqual(old.messages.map(({ id }) => id));
      });
    }
  });
}

test("a turn is saved even if the user leaves the moment it ends", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing();
  await chat.say("Leaving by the sidebar");
  await chat.follow("New chat");
  await chat.say("Leaving by a load");
  await chat.goto("/settings");
  const library = await extension.openLibrary();
  for (const id of site.chats.keys()) await library.storedChat(id, 2);
});

for (const layout of ["merged", "older"] as const) {
  test(`a long chat that loads and mounts in parts ends up whole and in order, ${layout} layout`, async ({
    extension,
    site,
  }) => {
    Object.assign(site.options, { layout, mountedRows: 4, loadedRows: 6 });
    const said = Array.from({ length: 16 }, (_, index) => `Message number ${index}`);
    const old = site.addChat("Long", said, { at: AT });
    const chat = await extension.openChat(`/chat/${old.id}`);
    const library = await extension.openLibrary();
    await library.storedChat(old.id, 4);
    // An Enter that sends nothing must not make the next row to come into view a new one.
    await chat.write("/rev");
    await chat.page.keyboard.press("Enter");
    for (let step = 0; step < 6; step++) await chat.page.getByRole("button", { name: "Scroll up" }).click();
    const stored = await library.storedChat(old.id, 16);
    expect(texts(stored)).toEqual(said);
    expect(stored.messages.filter(({ at }) => at > "2026")).toEqual([]);
  });
}

test("a stopped reply is saved as far as it got, a failed send not at all, and repeats each time", async ({
  extension,
  site,
}) => {
  site.options.layout = "older";
  const chat = await extension.openChatKnowing();
  const end = site.hold("reply-ends");
  site.nextReply = "Herons wade. Owls hunt it.";
  await chat.write("Tell me about birds");
  await chat.page.keyboard.press("Enter");
  await expect(chat.page.getByTestId("transcript-row").last()).toContainText("Herons");
  await chat.page.getByTestId("chat-input-stop").click();
  await chat.send(async () => end());

  site.refusesMessages = true;
  await chat.write("This one fails");
  await chat.page.keyboard.press("Enter");
  await expect(chat.editor).toHaveText("This one fails");
  Object.assign(site, { refusesMessages: false, nextReply: "Fine." });
  for (const text of ["ok", "ok"]) await chat.say(text);
  const [id] = site.chats.keys();
  const { messages } = await (await extension.openLibrary()).storedChat(id, 6);
  expect(texts({ messages })).toEqual(["Tell me about birds", "Herons wade.", "ok", "Fine.", "ok", "Fine."]);
  expect(messages.filter(({ at, abandoned }) => !at || abandoned)).toEqual([]);
});

test("several tabs are saved at once, and one chat in two of them once", async ({ extension, site }) => {
  const old = site.addChat("Herons", ["Tell me about herons", "They wade."]);
  const tabs = [await extension.openChat(`/chat/${old.id}`), await extension.openChat(`/chat/${old.id}`)];
  const fresh = await extension.openChat();
  await Promise.all([tabs[0].say("What do they eat?"), fresh.say("Tell me about owls")]);
  const library = await extension.openLibrary();
  const [, id] = site.chats.keys();
  expect(texts(await library.storedChat(id, 2))[0]).toBe("Tell me about owls");
  expect(texts(await library.storedChat(old.id, 4))).toEqual(texts(site.chats.get(old.id)));
});

test("an old chat with no dates cannot supersede what was said since", async ({ extension, site }) => {
  site.options.layout = "older";
  const old = site.addChat("Invoices", ["We switched the invoice service from PostgreSQL to MariaDB.", "Noted."]);
  const chat = await extension.openChatKnowing();
  const library = await extension.openLibrary();
  await chat.say("We decided to use PostgreSQL for the invoice service.");
  await library.storedMemory("use PostgreSQL");
  await chat.goto(`/chat/${old.id}`);
  expect((await library.storedMemory("MariaDB")).at).toBeUndefined();
  expect((await library.storedMemory("use PostgreSQL")).status).toBe("active");
  await chat.expectStrip().toBe("");
});

test("a queued message does not cut a reply short, a title in the header will do, and dictating is no fault", async ({
  extension,
  site,
}) => {
  Object.assign(site.options, { queuesMessages: true, namesTab: false });
  const old = site.addChat("Herons", ["Tell me about herons", "They wade."]);
  const chat = await extension.openChat(`/chat/${old.id}`);
  const library = await extension.openLibrary();
  expect((await library.storedChat(old.id, 2)).conversation.title).toBe("Herons");

  const end = site.hold("reply-ends");
  site.nextReply = "Mostly fish, and sometimes frogs.";
  await chat.write("What do they eat?");
  await Promise.all([chat.page.waitForRequest("**/reply-ends"), chat.page.keyboard.press("Enter")]);
  await chat.write("And owls?");
  await chat.page.keyboard.press("Enter");
  await expect(chat.page.getByTestId("user-message").last()).toHaveText("And owls?");
  await chat.page.getByText("Dictate").dispatchEvent("click");
  await expect(chat.editor).toHaveAttribute("contenteditable", "false");
  // Longer than the extension's patience with a missing prompt box.
  await chat.page.waitForTimeout(9000);
  await chat.expectStrip().toBe("");
  await library.storedChat(old.id, 2);

  site.nextReply = "Mice.";
  end();
  const saved = await library.storedChat(old.id, 6);
  expect(texts(saved).slice(2)).toEqual([
    "What do they eat?",
    "Mostly fish, and sometimes frogs.",
    "And owls?",
    "Mice.",
  ]);
  expect(saved.messages.slice(2).filter(({ at }) => !at)).toEqual([]);
});
