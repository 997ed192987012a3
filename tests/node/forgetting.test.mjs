// What only the host can show: the file's bytes, and the order in which calls are answered.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cli, newFile, newPath, opened } from "./support.mjs";

const numbers = (count) => [...Array(count).keys()];

test("no byte of a forgotten chat is left in the store's files, however its rows had moved", async (t) => {
  const store = newPath();
  const memory = await opened(t, { store, model: null });
  const chats = numbers(60);
  for (const turn of numbers(10)) {
    for (const chat of chats) {
      const text = `${chat % 3 ? "wombat" : "quokka"} ${chat} ${turn} `.repeat(1 + ((chat * 7 + turn) % 9));
      await memory.observe({ id: `c${chat}`, messages: [{ role: "user", text }] });
    }
  }
  for (const chat of chats.filter((chat) => chat % 3)) await memory.forget({ conversation: `c${chat}` });
  const bytes = readdirSync(store).map((name) => readFileSync(join(store, name), "latin1"));
  assert.deepEqual([...new Set(bytes.join().match(/wombat|quokka/g))], ["quokka"]);
});

test("a recall goes ahead of a long call, and closing waits for one", async (t) => {
  const memory = await opened(t, { store: ":memory:", model: null });
  const notes = numbers(1100).map((number) => `- Crate q${number}z holds item w${number}x`);
  await memory.import(new Blob([notes.join("\n")]), { scope: "depot" });
  for (const call of [() => memory.review(), () => memory.check(), () => memory.verify()]) {
    const long = call().then(() => "long");
    assert.equal(await Promise.race([long, memory.recall("Hello").then(() => "recall")]), "recall");
    await long;
  }
  const [verified] = await Promise.all([memory.verify(), memory.remember("Hello")]);
  assert.deepEqual([verified.memories, verified.rebuilt, await memory.count()], [notes.length, [], notes.length + 1]);
  const forgetting = memory.forget({ scope: "depot" });
  assert.equal(await Promise.race([forgetting, memory.recall("Hello").then(() => "recall")]), "recall");
  await memory.close();
  assert.equal((await forgetting).memories, notes.length);
});

test("the command line lists and erases mentions, and imports what was forgotten when asked to", async () => {
  const [store, notes] = [newPath(), newFile("- I owe money to Brannigar\n- Brannigar phones on Sundays")];
  await cli(store, "import", notes, "--no-wait");
  const debt = JSON.parse((await cli(store, "list", "--json")).out).find(({ text }) => text.includes("owe"));
  assert.match((await cli(store, "forget", debt.id)).out, /is not sent/);
  assert.match((await cli(store, "mentions")).out, /Sundays/);
  await cli(store, "mentions", "--erase");
  assert.match((await cli(store, "import", notes, "--no-wait")).out, /--forgotten/);
  assert.doesNotMatch((await cli(store, "export")).out, /Brannigar/);
  assert.match((await cli(store, "import", notes, "--no-wait", "--forgotten")).out, /2 notes/);
});
