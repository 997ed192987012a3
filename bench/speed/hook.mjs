// `node bench/speed/hook.mjs [MEMORIES]`, after a build: a warm prompt hook beside a bare recall on the same store.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "aforesaid";
import { startPlugin } from "../../tests/node/claude-code-support.mjs";
import { announce, root, whenMain } from "../../tools/lib/run.mjs";
import { median } from "./harness.mjs";
import { time } from "./store-data.mjs";

const TARGET = 1.5;
const [WARM_UPS, ROUNDS] = [10, 50];
/** A person takes longer than this between prompts, and the last turn has been stored and read by then. */
const REST_MILLIS = 100;

/** @param {string} file */
const textsIn = (file) =>
  readFileSync(join(root, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).text);

await whenMain(import.meta.url, async ([count = "1000"]) => {
  const store = mkdtempSync(join(tmpdir(), "aforesaid-"));
  const memory = await open({ store });
  announce(`Storing ${count} notes`);
  const notes = textsIn("training/extraction/en.jsonl").slice(0, Number(count));
  await memory.import(new Blob([notes.map((note) => `- ${note.replace(/\s+/g, " ")}\n`).join("")]));
  await memory.idle();
  const memories = await memory.count();
  const server = [join(root, "dist/lib/cli.js"), "--store", store, "mcp", "--claude-code"];
  const { client, fire } = await startPlugin(server, store);
  try {
    announce("Timing");
    /** @type {Record<"recall" | "hook", number[]>} */
    const times = { recall: [], hook: [] };
    for (const [round, prompt] of textsIn("bench/sets/in-passing.jsonl")
      .slice(0, WARM_UPS + ROUNDS)
      .entries()) {
      // Each process catches up with the other's writes before it is timed.
      await memory.idle();
      await sleep(REST_MILLIS);
      times.recall.push(await time(() => memory.recall(prompt)));
      await client.readResource({ uri: "aforesaid://core" }, { cacheMode: "bypass" });
      await sleep(REST_MILLIS);
      const ids = { session_id: `session-${Math.floor(round / 10)}`, prompt_id: `prompt-${round}` };
      times.hook.push(await time(() => fire("UserPromptSubmit", { ...ids, prompt })));
      await fire("Stop", { ...ids, last_assistant_message: "Noted." });
    }
    const [recall = 0, hook = 0] = [times.recall, times.hook].map((all) => median(all.slice(WARM_UPS)));
    const rounded = (/** @type {number} */ value) => Number(value.toPrecision(3));
    console.table([
      { memories, recall: rounded(recall), hook: rounded(hook), ratio: rounded(hook / recall), target: TARGET },
    ]);
  } finally {
    await Promise.all([client.close(), memory.close()]);
    rmSync(store, { recursive: true });
  }
});
