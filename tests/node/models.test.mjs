import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Database } from "../sqlite.mjs";
import { secondPack } from "./second-pack.mjs";
import { newPath, opened } from "./support.mjs";

const model = await secondPack(newPath());
const SAID = [
  "The puppy chews every slipper",
  "Our violinist tunes before the concert",
  "Flour, yeast and salt make a loaf",
];
/** None shares a word with what it should find. */
const BY_MEANING = ["dog", "music", "baking bread"];

/** Enough for several jobs. All is the assistant's, so that it leaves no notes. */
async function fill(memory) {
  const texts = [...SAID, ...Array.from({ length: 150 }, (_, number) => `Ticket ${number} was closed`)];
  for (const [number, text] of texts.entries()) {
    await memory.observe({ id: `chat-${number}`, messages: [{ role: "assistant", text, at: null }] });
  }
  for (const text of SAID) await memory.remember(text, { kind: "fact", at: null });
  await memory.idle();
  return memory;
}

const searches = ["messages", "memories"].flatMap((sort) => BY_MEANING.map((query) => [query, { in: sort, limit: 1 }]));
const best = (memory) => Promise.all(searches.map(async (search) => (await memory.search(...search))[0]?.text));

test("under another model the shipped reader still takes notes, and notices a change", async (t) => {
  const memory = await opened(t, { store: ":memory:", model });
  for (const [day, text] of ["I live in Ghent. What is the capital of Peru?", "I moved to Lille."].entries()) {
    await memory.observe({ id: text, messages: [{ role: "user", text, at: `2026-03-0${day + 1}T09:00:00Z` }] });
  }
  await memory.idle();
  const [latest] = await memory.list();
  const history = await memory.history(latest.id);
  assert.deepEqual(
    history.map(({ text }) => text),
    ["I live in Ghent", "I moved to Lille"],
  );
});

test("under another model search goes on, no old vector is used, and all are made again", async (t) => {
  const store = newPath();
  const first = await fill(await opened(t, { store }));
  assert.deepEqual(await best(first), [...SAID, ...SAID]);
  await first.close();

  // As another process would, this keeps the background work from starting.
  const lock = new Database(join(store, "jobs.lock"));
  lock.exec("BEGIN IMMEDIATE");
  const memory = await opened(t, { store, model });
  const { passages } = await memory.backlog();
  assert.ok(passages >= 156);
  assert.deepEqual(await best(memory), Array(6).fill(undefined));

  const meanwhile = [];
  const look = async () => [
    (await memory.backlog()).passages,
    (await memory.search("slipper", { in: "messages" }))[0].text,
  ];
  const stop = memory.onChange(() => meanwhile.push(look()));
  meanwhile.push(await look());
  lock.close();
  await memory.idle();
  stop();
  const seen = await Promise.all(meanwhile);
  assert.ok(seen.some(([left]) => left > 0 && left < passages));
  assert.deepEqual(new Set(seen.map(([, text]) => text)), new Set([SAID[0]]));

  assert.deepEqual(await best(memory), [...SAID, ...SAID]);
  const fresh = await fill(await opened(t, { store: ":memory:", model }));
  for (const query of BY_MEANING) {
    const scores = async (one) => (await one.search(query, { in: "messages" })).map(({ score }) => score);
    assert.deepEqual(await scores(memory), await scores(fresh));
  }

  // Two models on one store undo each other's vectors, but neither goes on for ever, or uses the other's.
  const other = await opened(t, { store });
  await Promise.all([other.idle(), memory.idle()]);
  for (const one of [memory, other]) {
    for (const [index, text] of (await best(one)).entries()) assert.ok([undefined, SAID[index % 3]].includes(text));
  }
});
