// A warm prompt hook of the Claude Code plugin, beside a bare recall on the same store.
// It is a part of `npm run bench`. After a build, `node bench/speed/hook.mjs FOLDER [NOTES] [ROUNDS]` runs it alone.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "../../dist/lib/node.js";
import { startPlugin } from "../../tests/node/claude-code-support.mjs";
import { announce, root, whenMain } from "../../tools/lib/run.mjs";
import { readCorpus } from "./corpus.mjs";
import { median } from "./harness.mjs";
import { time } from "./store-data.mjs";

const TARGET = 1.5;
const WARM_UPS = 5;
/** A person takes longer than this between prompts, and the last turn has been stored and read by then. */
const REST_MILLIS = 100;

/** @typedef {Awaited<ReturnType<typeof startPlugin>>} Plugin */

/** Times are medians, in milliseconds. @param {string} data the data folder */
export async function hookRows(data, count = 1000, rounds = 40) {
  const { sentences, prompts } = await readCorpus(data);
  const notes = sentences.slice(0, count);
  const kinds = { everyday: prompts, "about a note": notes.map((note) => `What did I say about this before? ${note}`) };
  const store = mkdtempSync(join(tmpdir(), "aforesaid-"));
  const memory = await open({ store });
  const plugin = await startPlugin([join(root, "dist/lib/cli.js"), "--store", store, "mcp", "--claude-code"], store);
  try {
    announce(`Storing ${count} notes`);
    for (const note of notes) await memory.remember(note);
    announce("Timing the hook");
    const rows = [];
    for (const [kind, texts] of Object.entries(kinds)) {
      const turns = [];
      for (const prompt of texts.slice(0, WARM_UPS + rounds)) turns.push(await timeTurn(memory, plugin, prompt));
      const warm = turns.slice(WARM_UPS);
      const [recall, hook] = [median(warm.map((turn) => turn.recall)), median(warm.map((turn) => turn.hook))];
      const blocks = warm.filter(({ hasBlock }) => hasBlock).length;
      rows.push({ prompts: kind, rounds: warm.length, blocks, recall, hook, ratio: hook / recall, target: TARGET });
    }
    return rows;
  } finally {
    await Promise.all([plugin.client.close(), memory.close()]);
    rmSync(store, { recursive: true });
  }
}

/** @param {import("../../js/public.ts").Aforesaid} memory @param {Plugin} plugin @param {string} prompt */
async function timeTurn(memory, { client, fire }, prompt) {
  // Each process catches up with the other's writes before it is timed.
  await memory.idle();
  await sleep(REST_MILLIS);
  const recall = await time(() => memory.recall(prompt));
  await client.readResource({ uri: "aforesaid://core" }, { cacheMode: "bypass" });
  await sleep(REST_MILLIS);
  const ids = { session_id: crypto.randomUUID(), prompt_id: crypto.randomUUID() };
  let [hasBlock, notice] = [false, ""];
  const hook = await time(async () => {
    const { hookSpecificOutput, systemMessage } = await fire("UserPromptSubmit", { ...ids, prompt });
    [hasBlock, notice] = [Boolean(hookSpecificOutput), systemMessage];
  });
  // A hook that fails is quick too.
  if (notice && !hasBlock) throw new Error(notice);
  await fire("Stop", { ...ids, last_assistant_message: "Noted." });
  return { recall, hook, hasBlock };
}

await whenMain(import.meta.url, async ([folder = "", ...sizes]) => {
  console.table(await hookRows(join(folder, "data"), ...sizes.map(Number)));
});
