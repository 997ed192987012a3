import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AforesaidError, open } from "aforesaid";
import { claudeExport, newFile, newPath, node } from "./support.mjs";

async function opened(t, store = ":memory:") {
  const memory = await open({ store });
  t.after(() => memory.close());
  return memory;
}

const backup = async (memory) => (await memory.export()).text();
const said = (id, text) => ({ id, messages: [{ role: "user", text }] });

test("what is said before a restart is recalled after it, once a chat", async (t) => {
  const store = newPath();
  const first = await opened(t, store);
  await first.observe(said("one", "We decided to use BullMQ for the photo resizer's job queue."));
  await first.close();

  const memory = await opened(t, store);
  await memory.idle();
  const prompt = "Which job queue does the photo resizer use?";
  const { block, tokens, items } = await memory.recall(prompt, { conversation: "two" });
  assert.match(block, /^\[Known memories\].*\n- \d{4}-\d\d-\d\d \[decision\] .*BullMQ.*\n\[End of memories\]$/);
  assert.ok(tokens > 0 && items[0].conversation === "one");
  await memory.markUsed([items[0].id], { conversation: "two" });
  assert.equal((await memory.recall(prompt, { conversation: "two" })).block, "");
  assert.equal((await memory.recall("Give me a pancake recipe")).block, "");
});

test("a time keeps its offset, and null means unknown", async (t) => {
  const memory = await opened(t);
  assert.equal(
    (await memory.remember("Rent is due", { at: "2026-04-02T01:30:00+08:00" })).at,
    "2026-04-02T01:30:00+08:00",
  );
  assert.equal((await memory.remember("Bins go out on Mondays", { at: null })).at, undefined);
  const { at } = await memory.remember("The lease is in my name", { at: undefined });
  assert.ok(Math.abs(Date.parse(at) - Date.now()) < 600_000);
});

test("embed gives a unit vector for any text", async (t) => {
  const vectors = await (await opened(t)).embed([
    "a cat",
    "一只猫",
    "",
    "half an emoji \ud83d",
    "word ".repeat(100_000),
  ]);
  assert.equal(vectors.length, 5);
  for (const vector of vectors) assert.ok(vector instanceof Float32Array && Math.abs(Math.hypot(...vector) - 1) < 1e-4);
});

test("a wrong argument is named, and changes nothing", async (t) => {
  const memory = await opened(t);
  const { id } = await memory.remember("Rent is due on the first");
  const before = await backup(memory);
  const calls = [
    [() => memory.observe(), /expected a chat/],
    [() => memory.observe({ id: "c" }), /messages/],
    [() => memory.observe({ id: "", messages: [] }), /id must have/],
    [
      () =>
        memory.observe({
          id: "c",
          messages: [
            { role: "user", text: "Hi" },
            { role: "bot", text: "Hi" },
          ],
        }),
      /messages\[1\]\.role/,
    ],
    [() => memory.observe({ id: "c", messages: [{ role: "user", text: 7 }] }), /text.*expected a string/],
    [() => memory.observe({ id: "c", messages: [{ role: "user", text: "Hi", at: "yesterday" }] }), /ISO 8601/],
    [() => memory.remember(42), /text.*expected a string/],
    [() => memory.remember("  "), /needs some text/],
    [() => memory.remember("Hi", { scop: "work" }), /unknown field `scop`/],
    [() => memory.remember("Hi", { kind: "wish" }), /`decision`/],
    [() => memory.remember("Hi", { scope: "a//b" }), /not a scope/],
    [() => memory.recall(null), /prompt/],
    [() => memory.recall("Hi", { maxTokens: Number.NaN }), /maxTokens/],
    [() => memory.search("Hi", { limit: -1 }), /limit/],
    [() => memory.list("active"), /an object of options/],
    [() => memory.markUsed(id, { conversation: "c" }), /ids/],
    [() => memory.confirm("nope"), /not an id/],
    [() => memory.edit(id, { tier: 1 }), /tier/],
    [() => memory.forget(id), /`memory`, `conversation`, `scope`/],
    [() => memory.forget({}), /exactly one/],
    [() => memory.forget({ memory: id, scope: "default" }), /exactly one/],
    [() => memory.import("[]"), /Blob/],
    [() => memory.export({ format: "pdf" }), /`jsonl`/],
    [() => memory.embed("text"), /array of strings/],
    [() => open({ store: 5 }), /store/],
  ];
  for (const [call, message] of calls) {
    await assert.rejects(call, (error) => {
      assert.ok(error instanceof AforesaidError);
      assert.match(`${error.code}: ${error.message}`, new RegExp(`^invalid_argument: .*${message.source}`), `${call}`);
      return true;
    });
  }
  assert.equal(await backup(memory), before);
});

test("a missing or damaged model is an error, and makes no store", async () => {
  const [store, damaged] = [newPath(), newPath()];
  await assert.rejects(open({ store, model: newPath() }), { code: "model_unavailable", message: /ENOENT/ });
  cpSync(new URL("../../dist/model", import.meta.url), damaged, { recursive: true });
  truncateSync(join(damaged, "weights.bin"), 1000);
  await assert.rejects(open({ store, model: damaged }), { code: "model_unavailable" });
  assert.ok(!existsSync(store));
});

test("a store that cannot be made, or is closed, says so", async () => {
  await assert.rejects(open({ store: newFile("not a folder") }), { code: "storage_failed" });
  const memory = await open({ store: ":memory:" });
  const underWay = memory.remember("Rent is due on the first");
  await Promise.all([memory.close(), memory.close()]);
  assert.equal((await underWay).status, "active");
  await assert.rejects(memory.list(), { code: "closed" });
});

test("an import streams, can be cancelled, and stores nothing of a file that ends early", async (t) => {
  const memory = await opened(t);
  const file = claudeExport(
    ...Array.from({ length: 300 }, (_, number) => [`问题 ${number}`, "很长的回答。".repeat(300)]),
  );
  await assert.rejects(memory.import(new Blob([file]).slice(0, -1000)), { code: "invalid_file", message: /truncated/ });
  assert.deepEqual(await memory.scopes(), []);

  const stop = new AbortController();
  const onProgress = ({ phase }) => phase === "storing" && stop.abort();
  await assert.rejects(memory.import(new Blob([file]), { onProgress, signal: stop.signal }), { code: "cancelled" });
  const { conversations, unchanged } = await memory.import(new Blob(["\ufeff", file]));
  assert.ok(conversations > 0 && unchanged > 0 && conversations + unchanged === 300);
  assert.equal((await memory.search("问题 299", { in: "messages" }))[0].id, "message-299-0");
});

test("forgotten text is gone from the bytes of the file", async (t) => {
  const store = newPath();
  const memory = await opened(t, store);
  const onDisk = () => readdirSync(store).some((file) => /quinoa/i.test(readFileSync(join(store, file), "latin1")));
  await memory.observe({
    id: "c",
    messages: [
      { role: "user", text: "I never eat quinoa." },
      { role: "assistant", text: "No quinoa, then." },
    ],
  });
  await memory.idle();
  for (let number = 0; number < 20; number++) await memory.remember(`Note ${number}`);
  assert.ok(onDisk());
  await memory.forget({ memory: (await memory.search("quinoa"))[0].id });
  assert.ok(!onDisk());
});

test("processes that write at once lose nothing, and see each other", async (t) => {
  const store = newPath();
  const memory = await opened(t, store);
  // Each note has a scope of its own, so that none can replace another.
  const write = (name) => `import { open } from "aforesaid";
    const memory = await open({ store: ${JSON.stringify(store)} });
    for (let number = 0; number < 25; number++) await memory.remember("Note " + number, { scope: "${name}" + number });`;
  const results = await Promise.all(
    ["one", "two", "three"].map((name) => node("--input-type=module", "--eval", write(name))),
  );
  assert.deepEqual(
    results.map(({ err }) => err),
    ["", "", ""],
  );
  assert.equal((await memory.list()).length, 75);
});
