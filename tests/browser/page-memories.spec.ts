// Finding and correcting memories.

import { NOTE } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";

const OTHERS = ["I prefer window seats on trains", "The garden shed is painted green"];

async function knowing(www, ...notes: string[]) {
  await www.import(notes.map((note) => `- ${note}`).join("\n"), "notes.md");
  await www.open("Memories");
}

async function knowingChats(www, site) {
  site.addChat(
    "Photo resizer",
    ["Why so slow?", "It blocks.", "Remember: thumbnails are resized by a BullMQ worker", "Noted."],
    {
      at: "2025-04-02T09:00:00Z",
    },
  );
  site.addChat("旅行计划", ["记住：我对花生过敏", "好的。"], { at: "2025-05-06T09:00:00Z" });
  await www.import(site.export());
  await www.indexed();
  await www.open("Memories");
}

test("search finds and highlights memories in either language, and by meaning", async ({ www, site }) => {
  await knowingChats(www, site);
  await expect(www.memories).toContainText([/花生.*2025-05-06.*旅行计划/, /BullMQ.*2025-04-02.*Photo resizer/]);
  await www.page.keyboard.press("/");
  await expect(www.page.getByRole("searchbox")).toBeFocused();
  for (const [query, found, marked] of [
    ["thumbnail", "BullMQ", [/^thumbnails$/i]],
    ["过敏", "花生", ["过敏"]],
    ["image scaling queue", "BullMQ", []],
  ] as const) {
    await www.page.getByRole("searchbox").fill(query);
    await expect(www.memories.first()).toContainText(found);
    await expect(www.memories.first().locator("mark")).toHaveText([...marked]);
  }
});

test("a search whose words are nowhere says so, and shows only the three closest in meaning", async ({ www, site }) => {
  const notes = [NOTE, ...OTHERS, "The cat is called Biscuit", "Bins go out on Thursdays"];
  for (const note of notes) site.addChat("Notes", [`Remember: ${note}`, "Noted."]);
  await www.import(site.export());
  await www.indexed();
  const main = www.page.getByRole("main");
  for (const [view, rows] of [
    ["Memories", www.memories],
    ["Chats", www.chats],
  ] as const) {
    await www.open(view);
    await expect(rows).toHaveCount(notes.length);
    await www.page.getByRole("searchbox").fill("zzqqxx");
    await expect(main).toContainText(/No match\. Nothing here has these words\..*Closest in meaning/);
    await expect(rows).toHaveCount(3);
    await www.page.getByRole("searchbox").fill("Biscuit");
    await expect(rows.first().locator("mark")).toHaveText("Biscuit");
    await expect(main).not.toContainText("No match");
  }
});

test("filters narrow the list by kind, subject, tag and scope", async ({ www }) => {
  await www.page.evaluate(async () => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    await memory.remember("Invoices go out monthly", { kind: "decision", subject: "Acme", tags: ["billing"] });
    await memory.remember("The logo is teal", { kind: "fact", subject: "Acme", tags: ["design"] });
    await memory.remember("Drafts are due on Fridays", { kind: "constraint", scope: "default/thesis" });
    await memory.close();
  });
  await expect(www.memories).toHaveCount(3);
  for (const [filter, option, any, texts] of [
    ["Kind", "Decision", "Any kind", ["Invoices"]],
    ["Subject", "Acme (2)", "Any subject", ["logo", "Invoices"]],
    ["Tag", "design (1)", "Any tag", ["logo"]],
    ["Scope", "thesis", "All scopes", ["Drafts"]],
  ] as const) {
    await www.choose(filter, option);
    await expect(www.memories).toHaveText(texts.map((text) => new RegExp(text)));
    await www.choose(filter, any);
  }
  await www.choose("Status", "Archived");
  await www.button("Clear the filters").click();
  await expect(www.memories).toHaveCount(3);
});

test("a memory shows its quote in context and its chat, and its changes as a timeline", async ({ www, site }) => {
  await knowingChats(www, site);
  await www.openMemory("BullMQ");
  const source = www.section("Where it came from");
  await expect(source.getByRole("listitem")).toContainText(["It blocks.", "thumbnails", "Noted."]);
  await expect(source.locator("mark")).toContainText("BullMQ worker");
  await expect(source.getByRole("link")).toHaveAttribute("href", `https://claude.ai/chat/${[...site.chats.keys()][0]}`);

  const newest = www.section("History").getByRole("listitem").first();
  await www.press("Edit");
  await www.dialog.getByRole("textbox").fill("Thumbnails are resized by a Celery worker");
  await www.press("Save");
  await expect(newest).toContainText(/Reworded.*Celery/);
  await www.press("Undo");
  await expect(www.dialog.locator(".lead")).toContainText("BullMQ");
  await expect(www.dialog.locator(".small-print")).not.toContainText("Pinned");

  await www.press("Pin");
  await expect(newest).toContainText("Pinned");
  await www.choose("Added to prompts", "In every new chat");
  await expect(www.dialog.locator(".small-print")).toContainText("About me");
  await www.press("Read the chat");
  await expect(www.dialog.locator("[aria-current=true]")).toContainText("BullMQ");
});

test("memories are pinned, archived, moved, merged and rated in bulk, and each can be undone", async ({ www }) => {
  await knowing(www, NOTE, ...OTHERS);
  const onAll = async (action: string) => {
    await www.button("Select all").click();
    await www.page
      .getByRole("group", { name: "3 selected" })
      .getByRole("button", { name: action, exact: true })
      .click();
  };
  const undo = async () => {
    await www.button("Undo").click();
    await expect(www.toast).toHaveText("Undone.");
    await expect(www.memories).toHaveCount(3);
    await expect(www.memories.locator(".tag")).toHaveCount(0);
  };

  await onAll("Pin");
  await expect(www.memories.locator(".tag")).toHaveText(["Pinned", "Pinned", "Pinned"]);
  await undo();

  await onAll("Archive");
  await expect(www.memories).toHaveCount(0);
  await undo();

  await onAll("Move");
  await www.dialog.getByRole("textbox").fill("home");
  await www.press("Move");
  await expect(www.memories.locator(".tag")).toHaveText(["home", "home", "home"]);
  await undo();

  await onAll("Merge");
  await www.dialog.getByRole("textbox").fill("All three in one");
  await www.press("Merge");
  await expect(www.memories).toHaveText([/All three in one/]);
  await undo();

  const strength = async () => (await www.storedMemory("shed")).strength;
  const before = await strength();
  await www.open("Memories");
  await onAll("Not helpful");
  await undo();
  await onAll("Helpful");
  expect(await strength()).toBe(before + 0.5);
});

test("forgetting can be undone for a few seconds, and then happens by itself", async ({ www }) => {
  await knowing(www, NOTE, ...OTHERS);
  const forget = async (text: string) => {
    await www.page.getByRole("checkbox", { name: text }).check();
    await www.button("Forget").click();
    await expect(www.memories.filter({ hasText: text })).toContainText("About to be forgotten");
  };
  await forget("shed");
  await www.page.keyboard.press("Control+z");
  await forget("trains");
  await expect(www.memories).toHaveCount(2);
  const backup = await www.backup();
  expect(backup).toContain("shed");
  expect(backup).not.toContain("trains");
});

test("a memory is forgotten even if the page is closed during the wait", async ({ www }) => {
  await knowing(www, NOTE, ...OTHERS);
  await www.openMemory("shed");
  await www.press("Forget");
  await www.page.reload();
  expect(await www.backup()).not.toContain("shed");
});

test("what is forgotten is gone from the backup, and a second import does not bring it back", async ({ www, site }) => {
  await knowingChats(www, site);
  await www.forget("BullMQ");
  expect(await www.backup()).toContain("旅行计划");
  await www.open("Chats");
  await www.chats.getByRole("button", { name: "旅行计划" }).click();
  await www.press("Forget");
  await www.backup();
  await www.import(site.export(), "again.json");
  await expect(www.section("Import")).toContainText("again.json");
  expect(await www.backup()).not.toMatch(/BullMQ|花生|旅行计划/);
});

test("adding and forgetting work by keyboard, and the focus is never lost", async ({ www }) => {
  const { keyboard } = www.page;
  const focused = www.page.locator(":focus");
  await www.button("Add a memory").press("Enter");
  await expect(focused).toHaveAccessibleName("What to remember");
  await keyboard.type(`${NOTE}\n`);
  await expect(focused).toHaveAccessibleName("Add a memory");

  await www.memories.getByRole("checkbox").press("Tab");
  await keyboard.press("Enter");
  await expect(www.section("History")).toBeVisible();
  await keyboard.press("Escape");
  await expect(focused).toHaveAccessibleName(NOTE);
  await keyboard.press("Enter");
  await www.button("Forget").press("Enter");
  await expect(www.toast).toContainText("Forgetting 1 memory for good");
  await expect(focused).toHaveAccessibleName(NOTE);
  await expect(www.memories).toHaveCount(0);
  await expect(focused).toHaveText("Memories");
});

test("a long list draws only the rows in sight, and reaches its end", async ({ www }) => {
  await www.page.evaluate(async () => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    for (let day = 0; day < 300; day++) {
      // Each in a scope of its own, so that none bears on another.
      const at = new Date(Date.UTC(2025, 0, 1 + day)).toISOString();
      await memory.remember(`Note ${day}: shelf ${day}`, { at, scope: `shelf-${day}` });
    }
    await memory.close();
  });
  await expect(www.memories.first()).toContainText("Note 299:");
  await expect(www.memories.first()).toHaveAttribute("aria-setsize", "300");
  await expect(async () => {
    await www.page.keyboard.press("End");
    await expect(www.memories.last()).toContainText("Note 0:", { timeout: 2000 });
  }).toPass();
  await expect(www.memories.last()).toBeInViewport();
  expect(await www.memories.count()).toBeLessThan(30);
});
