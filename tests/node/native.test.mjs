import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "aforesaid";
import { claudeExport, newFile } from "./support.mjs";

const root = new URL("../..", import.meta.url);

// The evaluation runs natively, so its figures hold for users only if this does.
test("wasm finds the same memories and blocks as native code", async (t) => {
  const lines = readFileSync(new URL("bench/sets/in-passing.jsonl", root), "utf8").trim().split("\n");
  const texts = lines.map((line) => JSON.parse(line).text).filter((_, index) => index % 2 === 0);
  const [file, prompts] = [claudeExport(...texts.map((text) => [text])), texts.filter((_, index) => index % 5 === 0)];
  const command = ["run", "--quiet", "--example", "recall", "--", newFile(file), ...prompts];
  const native = JSON.parse(execFileSync("cargo", command, { cwd: root }));

  const memory = await open({ store: ":memory:" });
  t.after(() => memory.close());
  await memory.import(new Blob([file]));
  await memory.idle();
  const essentials = ({ id, text, kind, subject, topic }) => ({ id, text, kind, subject, topic });
  assert.ok(native.memories.length > 50 && native.blocks.some(Boolean));
  assert.deepEqual((await memory.list()).map(essentials), native.memories.map(essentials));
  const recalls = await Promise.all(prompts.map((prompt) => memory.recall(prompt)));
  assert.deepEqual(
    recalls.map(({ block }) => block),
    native.blocks,
  );
});
