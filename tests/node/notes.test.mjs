import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { opened } from "./support.mjs";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

test("the wasm module takes the same notes as the native engine", async (t) => {
  const lines = [];
  for (const number of [2, 3]) {
    const memory = await opened(t, { store: ":memory:" });
    for (const { id, title, at, messages } of JSON.parse(read(`../../bench/sets/lives/life-${number}.json`)).people[0]
      .conversations) {
      await memory.observe({ id, title, messages: messages.map(({ role, text }) => ({ role, text, at })) });
    }
    await memory.idle();
    for (const status of ["active", "pending", "superseded", "archived", "dismissed"]) {
      for (const { evidence, why, kind, text } of await memory.list({ status })) {
        lines.push(`${evidence.at(-1).conversation} ${status === "superseded" ? status : why} ${kind}: ${text}`);
      }
    }
  }
  assert.deepEqual(lines.sort(), read("../fixtures/notes-snapshot.txt").trimEnd().split("\n").sort());
});
