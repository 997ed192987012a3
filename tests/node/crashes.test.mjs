import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { newPath, script } from "./support.mjs";

const FAULTS = fileURLToPath(new URL("../fixtures/faults.cjs", import.meta.url));

/** What `body` returns, in a process whose workers have faults. It has `memory`, `outcome` and `say`. */
async function withFaults(body, store = newPath()) {
  const source = `const memory = await open({ store: input.store });
    const outcome = (call) => call.then(() => "fine", ({ code, message }) => code + ": " + message);
    const say = (id, text) => memory.observe({ id, messages: [{ role: "user", text }] });
    console.log(JSON.stringify(await (async () => { ${body} })()));
    await memory.close();`;
  const { status, out, err } = await script(source, { store }, { NODE_OPTIONS: `--require ${JSON.stringify(FAULTS)}` });
  assert.equal(status, 0, err);
  return JSON.parse(out);
}

test("after a panic, a trap or a dead worker the call fails with the cause, and the next one works", async () => {
  const { failures, texts, heard } = await withFaults(`
    let heard = 0;
    memory.onChange(({ type }) => type === "records" && heard++);
    const faults = [() => memory.get("PANIC"), () => memory.embed(["TRAP-IN-MODEL"]), () => memory.search("END-THREAD")];
    const failures = [];
    for (const fault of faults) {
      failures.push(await outcome(fault()));
      await memory.remember("Parcel " + failures.length + " has come");
    }
    return { failures, heard, texts: (await memory.list()).map(({ text }) => text) };`);
  assert.match(failures[0], /^internal: the engine crashed.*panicked at src.wasm.*\n.*takes properties/);
  assert.match(failures[1], /^internal: the engine crashed.*unreachable/);
  assert.match(failures[2], /^internal: the engine crashed.*exited with status 9/);
  assert.deepEqual(texts, ["Parcel 3 has come", "Parcel 2 has come", "Parcel 1 has come"]);
  assert.ok(heard >= 3);
});

test("a store in RAM says that a crash has emptied it, even if another store's call caused that", async () => {
  const outcomes = await withFaults(`
    const inRam = await open({ store: ":memory:" });
    await inRam.remember("Rent is due on the first");
    await outcome(memory.get("PANIC"));
    await memory.list();
    return [await outcome(inRam.list()), await outcome(inRam.list())];`);
  assert.match(outcomes[0], /^internal: .*it is now empty$/s);
  assert.equal(outcomes[1], "fine");
});

for (const fault of ["TRAP-IN-JOB", "TRAP-IN-MODEL"]) {
  test(`a message that crashes every job (${fault}) holds up no other, and is still found`, async () => {
    const { idle, backlog, texts, found } = await withFaults(`
      await say("before", "We decided to use Hugo for the blog.");
      await say("poison", "We decided to use ${fault} for the shop.");
      await say("after", "We decided to use BullMQ for the job queue.");
      return {
        idle: await outcome(memory.idle()),
        backlog: await memory.backlog(),
        texts: (await memory.list()).map(({ text }) => text).join(),
        found: (await memory.search("shop", { in: "messages" }))[0].conversation,
      };`);
    assert.deepEqual(
      { idle, backlog, found },
      { idle: "fine", backlog: { messages: 0, turns: 0, passages: 0 }, found: "poison" },
    );
    assert.match(texts, /BullMQ.*Hugo/);
  });
}

test("when every job crashes, the background work stops and says why, and calls go on", async () => {
  const { idle, left, notices } = await withFaults(`
    const messages = Array.from({ length: 9 }, (_, day) => ({ role: "user", text: "We chose TRAP-IN-ANY-JOB on day " + day }));
    await memory.observe({ id: "poison", messages });
    return { idle: await outcome(memory.idle()), left: await memory.backlog(), notices: await memory.notices() };`);
  assert.match(idle, /^internal: background work keeps crashing.*unreachable/);
  assert.equal(left.messages, 6);
  assert.deepEqual(
    notices.map(({ kind }) => kind),
    ["skipped"],
  );
});
