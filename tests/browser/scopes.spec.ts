// Scopes never mix, and some pages are never read.

import { randomUUID } from "node:crypto";
import { expectAccessibleState } from "./support/accessibility.ts";
import { NOTE, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";
import { askEngine } from "./support/tab.ts";

test.describe.configure({ retries: 0 });

const OTHER_DATABASE = "Remember: the invoice service stores its data in MariaDB";

test("what is said in a Project stays in it", async ({ extension, site }) => {
  const project = randomUUID();
  const chat = await extension.openChatKnowing(NOTE);
  await chat.goto(`/project/${project}`);
  // The chat is known to be in the Project from where it was started.
  site.hold("header-loads");
  await chat.say(OTHER_DATABASE);
  expect(site.received).toEqual([OTHER_DATABASE]);
  expect((await (await extension.openLibrary()).storedMemory("MariaDB")).scope).toBe(`default/${project}`);

  await chat.goto(`/new?project=${project}`);
  await chat.writeUntilOffered(QUESTION, "MariaDB");
  await chat.expectRows("ticked").not.toContain("PostgreSQL");
  await chat.follow("New chat");
  await chat.expectRows("ticked").toContain("PostgreSQL");
  await chat.expectRows("unticked").toMatch(/From another project.*MariaDB/);
  await chat.send(() => chat.sendButton.click());
  expect(site.received[1]).not.toContain("MariaDB");
});

test("a chat whose Project is not known yet is neither saved nor recalled into", async ({ extension, site }) => {
  const project = randomUUID();
  const old = site.addChat("Invoices", [OTHER_DATABASE, "Noted."], { project });
  const chat = await extension.openChatKnowing(NOTE);
  const library = await extension.openLibrary();
  const showHeader = site.hold("header-loads");
  await chat.follow("Invoices");
  await chat.write(QUESTION);
  await chat.expectStrip().toContain("Waiting to see which Project");
  await chat.send();
  expect(site.received).toEqual([QUESTION]);
  expect(await library.backup()).not.toContain(old.id);

  showHeader();
  expect((await library.storedChat(old.id, 4)).conversation.scope).toBe(`default/${project}`);
});

for (const layout of ["merged", "older"] as const) {
  test(`one chat's messages are not filed under the next while it loads, ${layout} layout`, async ({
    extension,
    site,
  }) => {
    site.options.layout = layout;
    const first = site.addChat("Private", ["A private matter", "I see."], { project: randomUUID() });
    const next = site.addChat("Birds", ["Tell me about herons", "They wade."]);
    const chat = await extension.openChat(`/chat/${first.id}`);
    const library = await extension.openLibrary();
    await library.storedChat(first.id, 2);
    const load = site.hold("chat-loads");
    await chat.follow("Birds");
    await chat.write("Still loading");
    await chat.expectStrip().toContain("Waiting to see which Project");
    // Longer than anything takes to settle.
    await chat.page.waitForTimeout(2500);
    load();
    await expect.poll(() => library.backup()).toContain("They wade.");
    expect(await library.storedChat(next.id, 2)).toMatchObject({ conversation: { title: "Birds", scope: "default" } });
  });
}

test("a chat that loads when the user has already gone on to the next is not filed under that one", async ({
  extension,
  site,
}) => {
  const first = site.addChat("First", ["Tell me about owls", "They hoot."]);
  const passed = site.addChat("Private", ["A private matter", "I see."]);
  const last = site.addChat("Birds", ["Tell me about herons", "They wade."]);
  const chat = await extension.openChat(`/chat/${first.id}`);
  const library = await extension.openLibrary();
  await library.storedChat(first.id, 2);
  const loads = [];
  for (const title of ["Private", "Birds"]) {
    loads.push(site.hold("chat-loads"));
    await Promise.all([chat.page.waitForRequest("**/chat-loads"), chat.follow(title)]);
    await chat.catchesUp();
  }
  loads[0]();
  await expect(chat.page.getByTestId("user-message")).toHaveText("A private matter");
  // Longer than anything takes to settle.
  await chat.page.waitForTimeout(2000);
  loads[1]();
  await expect.poll(() => library.backup()).toContain("They wade.");
  expect(await library.backup()).not.toContain("A private matter");
  await library.storedChat(last.id, 2);
  await chat.follow("Private");
  await library.storedChat(passed.id, 2);
});

test("a second organisation has memories of its own, and a tab left on the first stops", async ({
  extension,
  site,
}) => {
  const personal = await extension.openChatKnowing(NOTE);
  site.organisation = randomUUID();
  const work = await extension.openChat();
  await work.say(OTHER_DATABASE);
  expect((await (await extension.openLibrary()).storedMemory("MariaDB")).scope).not.toMatch(/^default/);
  await work.follow("New chat");
  await work.writeUntilOffered(QUESTION, "MariaDB");
  await work.expectStrip().not.toContain("PostgreSQL");

  await personal.write(QUESTION);
  await personal.expectStrip().toContain("The account changed");
  await personal.send();
  expect(site.received).toEqual([OTHER_DATABASE, QUESTION]);
});

for (const [button, shares] of [
  ["Yes, use them here", true],
  ["No, keep this account apart", false],
] as const) {
  test(`memories from before any account wait for an answer: ${button}`, async ({ extension, site }) => {
    const library = await extension.openLibrary();
    await library.addNote(NOTE);
    const chat = await extension.openChat();
    await chat.write(QUESTION);
    await chat.expectStrip().toContain("Do they belong to this Claude account?");
    await chat.send();
    expect(site.received).toEqual([QUESTION]);
    const [id] = site.chats.keys();
    expect(await library.backup()).not.toContain(id);

    await chat.clickInStrip(button);
    expect((await library.storedChat(id, 2)).conversation.scope === "default").toBe(shares);
    await chat.goto("/new");
    if (!shares) {
      await chat.say(OTHER_DATABASE);
      await chat.goto("/new");
    }
    await chat.writeUntilOffered(QUESTION, shares ? "PostgreSQL" : "MariaDB");
    await chat.expectStrip().toContain("1 memory will be added");
  });
}

test("a page that names no organisation gets memories only on request", async ({ extension, site }) => {
  await (await extension.openLibrary()).addNote(NOTE);
  site.organisation = undefined;
  const chat = await extension.openChat();
  await chat.write(QUESTION);
  await chat.expectStrip().toContain("does not say which account");
  await chat.clickInStrip("Use my main memories");
  await chat.expectRows("ticked").toContain(NOTE);
});

test("incognito chats, shared chats and other pages are never read, and get nothing", async ({ extension, site }) => {
  const shared = site.addChat("Shared", ["Remember: a stranger's secret plan", "Noted."]);
  const chat = await extension.openChatKnowing(NOTE);
  const unread = ["/new?incognito", `/chat/${shared.id}?incognito`, `/share/${shared.id}`, "/code/project/chan_1"];
  for (const path of unread) {
    await chat.goto(path);
    await chat.write(`${QUESTION} It is for a secret plan.`);
    await expect(chat.page.locator("aforesaid-strip")).toHaveCount(0);
    await chat.send();
    expect(site.received.at(-1)).toBe(`${QUESTION} It is for a secret plan.`);
  }

  // An incognito chat is known again when its address has lost the parameter.
  const [, incognito] = site.chats.keys();
  await chat.goto(`/chat/${incognito}`);
  await chat.say(`${QUESTION} More of the secret plan.`);
  await expect(chat.page.locator("aforesaid-strip")).toHaveCount(0);

  await chat.follow("New chat");
  await chat.say("An ordinary chat");
  const library = await extension.openLibrary();
  await expect.poll(() => library.backup()).toContain("An ordinary chat");
  expect(await library.backup()).not.toContain("secret plan");
});

for (const page of ["an incognito chat", "a shared chat"]) {
  test(`a chat that is opened straight from ${page} is saved and given memories`, async ({ extension, site }) => {
    const shared = site.addChat("Shared", ["A stranger's secret plan", "Noted."]);
    const own = site.addChat("Herons", ["Tell me about herons", "They wade."]);
    const chat = await extension.openChatKnowing(NOTE);
    const [reply, load] = [site.hold("reply-starts"), site.hold("chat-loads")];
    if (page === "a shared chat") {
      load();
      await chat.goto(`/share/${shared.id}`);
    } else {
      await chat.goto("/new?incognito");
      await chat.write("My secret plan");
      await chat.page.keyboard.press("Enter");
    }
    await expect(chat.page.getByTestId("user-message")).toContainText("secret plan");

    // The unread page stays up under the new address, and its turn ends there, for longer than anything takes to settle.
    const loadNext = site.hold("chat-loads");
    await chat.follow("Herons");
    reply();
    await chat.page.waitForTimeout(3000);
    loadNext();
    await expect(chat.page.getByTestId("user-message")).toHaveText("Tell me about herons");
    await chat.writeUntilOffered(QUESTION, NOTE);
    await chat.send();
    const library = await extension.openLibrary();
    await library.storedChat(own.id, 4);
    expect(await library.backup()).not.toContain("secret plan");
  });
}

test("the page's scripts cannot read the strip, reach the engine, or trigger the block", async ({
  extension,
  site,
}) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  const reach = await chat.page.evaluate(async () => ({
    shadow: document.querySelector("aforesaid-strip").shadowRoot,
    findsMemory: window.find("PostgreSQL"),
    mentionsMemory: document.documentElement.outerHTML.includes("PostgreSQL"),
    messaging: typeof globalThis.chrome?.runtime?.connect,
    databases: await indexedDB.databases(),
  }));
  expect(reach).toEqual({
    shadow: null,
    findsMemory: false,
    mentionsMemory: false,
    messaging: "undefined",
    databases: [],
  });
  await chat.send(() => chat.editor.dispatchEvent("keydown", { key: "Enter" }));
  expect(site.received).toEqual([QUESTION]);

  // Nor do they hear what is typed in the search, or choose from it.
  const heard = await chat.page.evaluateHandle(() => {
    const types = [];
    for (const type of ["keydown", "input"])
      addEventListener(type, ({ isTrusted }) => isTrusted && types.push(type), true);
    return types;
  });
  await extension.command(chat.page, "search");
  await chat.expectStrip().toContain("Add memories");
  await chat.page.keyboard.type("PostgreSQL");
  await chat.expectStrip().toContain(NOTE);
  await chat.page.locator("aforesaid-strip").dispatchEvent("keydown", { key: "Enter" });
  await chat.expectStrip().toContain(`Memory${NOTE}`);
  expect(await heard.jsonValue()).toEqual([]);
});

test("an imported chat moves to its Project once a Project's page or its header says so", async ({
  extension,
  site,
}) => {
  const [project, other, at] = [randomUUID(), randomUUID(), "2025-04-02T20:30:00Z"];
  const listed = site.addChat("Listed", [OTHER_DATABASE, "Noted."], { project, at });
  const opened = site.addChat("Opened", ["Tell me about herons", "They wade."], { project: other, at });
  const loose = site.addChat("Loose", ["Tell me about owls", "They hoot."], { at });
  const chat = await extension.openChatKnowing();
  const library = await extension.openLibrary();
  await library.import(site.export());
  const expectScopes = () =>
    expect.poll(async () => {
      const chats = await library.stored("chat");
      return [listed, opened, loose].map(({ id }) => chats.find((it) => it.conversation.id === id).conversation.scope);
    });
  await chat.goto(`/project/${project}`);
  await expectScopes().toEqual([`default/${project}`, "default", "default"]);

  // The first Project's list stays up under the address of the next, for longer than anything takes to settle.
  const load = site.hold("project-loads");
  await chat.follow("Starred project");
  await chat.page.waitForTimeout(2000);
  load();
  await chat.follow("Opened");
  await expectScopes().toEqual([`default/${project}`, `default/${other}`, "default"]);
  expect((await library.storedMemory("MariaDB")).scope).toBe(`default/${project}`);
  await expect.poll(() => library.backup()).toContain(`"default/${other}":"A project"`);
});

test("a pause holds for a chat, a Project or everything, and what was said in it stays unsaved", async ({
  extension,
  site,
}) => {
  const project = randomUUID();
  const chat = await extension.openChatKnowing(NOTE);
  const library = await extension.openLibrary();
  for (const [path, reach, notice] of [
    ["/new", "This chat", "Paused in this chat"],
    [`/project/${project}`, "This Project", "Paused in this Project"],
    ["/new", "Everything", "Paused everywhere"],
  ]) {
    await chat.goto(path);
    await extension.command(chat.page, "search");
    await chat.clickInStrip(reach);
    await chat.clickInStrip("Close");
    await chat.write(QUESTION);
    await chat.expectStrip().toContain(notice);
    await chat.send();
  }
  expect(site.received).toEqual([QUESTION, QUESTION, QUESTION]);
  await chat.write("And then?");
  await chat.clickInStrip("Resume");
  await chat.expectStrip().toContain("Paused in this chat");

  // The first is opened again, and only the one that the user asks for is saved.
  const [first, , third] = site.chats.keys();
  await chat.goto(`/chat/${first}`);
  await chat.write("And then?");
  await chat.expectStrip().toContain("Paused in this chat");
  await chat.page.waitForTimeout(2000);
  await chat.goto(`/chat/${third}`);
  await chat.write("And then?");
  await chat.clickInStrip("Resume");
  await chat.expectStrip().toContain("What was written during the pause stays unsaved");
  await chat.expectAccessibleStrip("resumed");
  await chat.clickInStrip("Save it too");
  await library.storedChat(third, 2);
  expect((await library.stored("chat")).filter(({ conversation }) => site.chats.has(conversation.id))).toHaveLength(1);
});

test("the pause of a new chat outlasts a reload and a look at an old chat, and holds for that new chat alone", async ({
  extension,
  site,
}) => {
  const old = site.addChat("Herons", ["Tell me about herons", "They wade."]);
  const chat = await extension.openChat();
  const library = await extension.openLibrary();
  await extension.command(chat.page, "pause");
  await chat.write("A private matter");
  await chat.expectStrip().toContain("Paused in this chat");
  await chat.goto("/new");
  await chat.follow("Herons");
  await library.storedChat(old.id, 2);

  await chat.follow("New chat");
  await chat.say("A private matter");
  await chat.write("And more");
  await chat.expectStrip().toContain("Paused in this chat");
  await chat.follow("New chat");
  await chat.say("An ordinary chat");
  await expect.poll(() => library.backup()).toContain("An ordinary chat");
  expect(await library.backup()).not.toContain("private matter");
});

for (const layout of ["merged", "older"] as const) {
  test(`when the panel ends a pause, what was written in it stays out until the user wants it, ${layout} layout`, async ({
    extension,
    site,
  }) => {
    site.options.layout = layout;
    const old = site.addChat("Herons", ["Tell me about herons", "They wade."]);
    const chat = await extension.openChat(`/chat/${old.id}`);
    const stored = async () =>
      (await askEngine(extension, "messages", old.id).catch(() => ({ messages: [] }))).messages.map(({ text }) => text);
    await expect.poll(stored).toHaveLength(2);
    const { page: panel } = await extension.openPanel(chat.page);
    const pause = panel.getByRole("checkbox", { name: "In this chat" });
    await pause.check();
    await expect(panel.getByText("Paused here")).toBeVisible();

    // The reply ends only after the pause has.
    const end = site.hold("reply-ends");
    site.nextReply = "That does sound private.";
    await chat.write("A private matter");
    await Promise.all([chat.page.waitForRequest("**/reply-ends"), chat.page.keyboard.press("Enter")]);
    await pause.uncheck();
    await expect(panel.getByText("during the pause stays unsaved")).toBeVisible();
    await chat.send(async () => end());
    await expectAccessibleState(panel, "panel-resumed");
    await chat.goto(`/chat/${old.id}`);
    site.nextReply = "Fish.";
    await chat.say("What do they eat?");
    await expect.poll(stored).toEqual(["Tell me about herons", "They wade.", "What do they eat?", "Fish."]);

    await chat.page.bringToFront();
    await panel.getByRole("button", { name: "Save it too" }).click();
    await expect.poll(stored).toEqual(site.chats.get(old.id).messages.map(({ text }) => text));
  });
}
