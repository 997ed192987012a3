import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { newPath, opened, script } from "./support.mjs";

const chat = { id: "c", messages: [{ role: "user", text: "We decided to use Hugo for the blog." }] };

// First, since a process loads a model once.
test("loading reports its progress, from nothing to the whole", async (t) => {
  const steps = [];
  await opened(t, { store: ":memory:", onProgress: (progress) => steps.push(progress) });
  const totalBytes = JSON.parse(readFileSync(new URL("../../dist/model/pack.json", import.meta.url))).weights.bytes;
  assert.deepEqual(
    [steps[0], steps.at(-1)],
    [0, totalBytes].map((bytes) => ({ bytes, totalBytes })),
  );
  assert.ok(steps.length > 10 && steps.every(({ bytes }, index) => index === 0 || bytes > steps[index - 1].bytes));
});

test("a listener hears of writes and of background work, and not of calls that change nothing", async (t) => {
  const memory = await opened(t, { store: ":memory:" });
  const heard = [];
  const stop = memory.onChange(({ type }) => heard.push(type));
  await memory.observe(chat);
  assert.deepEqual(heard.splice(0), ["records"]);
  await memory.idle();
  assert.deepEqual(new Set(heard.splice(0)), new Set(["records", "progress"]));

  await memory.observe(chat);
  await memory.recall("What builds the blog?");
  await assert.rejects(memory.remember(" "));
  await memory.idle();
  stop();
  await memory.remember("Rent is due on the first");
  assert.deepEqual(heard, []);
  assert.throws(() => memory.onChange("log"), { code: "invalid_argument" });
});

test("with no model, keywords answer and the background work waits for a later open", async (t) => {
  const store = newPath();
  const bare = await opened(t, { store, model: null });
  await bare.observe(chat);
  assert.equal((await bare.search("hugo", { in: "messages" })).length, 1);
  await assert.rejects(bare.idle(), { code: "model_unavailable" });
  assert.deepEqual(await bare.list(), []);
  await (await opened(t, { store })).idle();
  assert.match((await bare.list())[0].text, /Hugo/);
});

test("a script that never closes its store finishes the background work, and then ends", async (t) => {
  const store = newPath();
  const body = `const memory = await open({ store: input.store });
    memory.onChange(() => {});
    await memory.observe(input.chat);`;
  assert.deepEqual(await script(body, { store, chat }), { status: 0, out: "", err: "" });
  assert.deepEqual(await (await opened(t, { store, model: null })).backlog(), { messages: 0, turns: 0, passages: 0 });
});

test("four processes that write 500 memories each lose none, and each hears of the others'", async (t) => {
  const store = newPath();
  // With no model, so that the writes come as thick as they can.
  const body = `const memory = await open({ store: input.store, model: null });
    const all = new Promise((resolve) => memory.onChange(async () => done && (await count()) === 2000 && resolve()));
    const count = async () => (await memory.list()).length;
    let done = false;
    for (let number = 0; number < 500; number++) await memory.remember("Parcel " + input.name + number + " has come");
    done = true;
    const waiting = setInterval(() => {}, 1000);
    if ((await count()) < 2000) await all;
    clearInterval(waiting);
    console.log(await count());`;
  const names = ["Oslo", "Lima", "Kyiv", "Suva"];
  const results = await Promise.all(names.map((name) => script(body, { store, name })));
  assert.deepEqual(results, Array(4).fill({ status: 0, out: "2000\n", err: "" }));
  const texts = (await (await opened(t, { store, model: null })).list()).map(({ text }) => text);
  const written = names.flatMap((name) =>
    Array.from({ length: 500 }, (_, number) => `Parcel ${name}${number} has come`),
  );
  assert.deepEqual(texts.sort(), written.sort());
});
