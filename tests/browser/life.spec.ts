// One person's months of chats give the same blocks in the extension as in Node.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "aforesaid";
import { root } from "../../tools/lib/run.mjs";
import { expect, test } from "./support/fixtures.ts";
import { askEngine } from "./support/tab.ts";

const [{ conversations, probes }] = JSON.parse(readFileSync(join(root, "bench/sets/lives/life-1.json"), "utf8")).people;

async function recallInNode(exported: string) {
  const memory = await open({ store: ":memory:" });
  try {
    await memory.import(new Blob([exported]));
    await memory.idle();
    const answers = [];
    for (const { prompt } of probes) answers.push({ prompt, ...(await memory.recall(prompt)) });
    return answers;
  } finally {
    await memory.close();
  }
}

test("an imported life's prompts arrive with the blocks that Node gives", async ({ extension, site }) => {
  test.setTimeout(360_000);
  for (const { title, messages, at } of conversations) {
    expect(messages.every(({ role }, index) => role === (index % 2 ? "assistant" : "user"))).toBe(true);
    site.addChat(
      title,
      messages.map(({ text }) => text),
      { at },
    );
  }
  const exported = site.export();
  const chat = await extension.openChatKnowing();
  const library = await extension.openLibrary();
  await library.import(exported);
  const answers = await recallInNode(exported);
  await library.open("Overview");
  // Reading a life takes longer than an assertion usually waits.
  await expect(library.section("Indexing")).toContainText("Everything is indexed.", { timeout: 240_000 });
  await library.page.close();
  const answered = answers.filter(({ block }) => block);
  expect(answered.length).toBeGreaterThan(probes.length / 3);
  expect(answered.some(({ items }) => items.some(({ excerpt }) => excerpt))).toBe(true);

  // No turn ends, so none is saved, and every prompt meets the store as it was imported.
  site.hold("reply-starts");
  for (const [index, { prompt, block }] of answers.entries()) {
    await chat.goto("/new");
    // Only a change of the strip shows that the engine has answered, and was not merely slow.
    await chat.write(block ? prompt : answered[0].prompt);
    await chat.expectStrip().toMatch(/\d+ memor\w+ will be added/);
    if (!block) {
      await chat.write(prompt);
      await chat.expectStrip().toMatch(/^$|Nothing will be added/);
    }
    await chat.page.keyboard.press("Enter");
    await expect.poll(() => site.received.length).toBe(index + 1);
  }
  expect(site.received).toEqual(answers.map(({ prompt, block }) => (block ? `${block}\n\n${prompt}` : prompt)));
  expect((await askEngine(extension, "chats", { limit: 100 })).chats).toHaveLength(conversations.length);
});
