// What the release packs for Claude Desktop and Claude Code, run outside the checkout, where there are no packages.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { layOutDesktopBundle, layOutPlugin } from "../../tools/bundles.mjs";
import { startPlugin } from "./claude-code-support.mjs";
import { newPath } from "./support.mjs";

async function start(t, layOut, file, serverOf) {
  const folder = newPath();
  await layOut(folder);
  const manifest = JSON.parse(readFileSync(join(folder, file), "utf8"));
  const args = serverOf(manifest).args.map((word) => word.replace(/^\$\{\w+\}/, folder));
  // They bring no SQLite for a Node that has none.
  const plugin = await startPlugin(args, folder, {
    AFORESAID_STORE: isBuiltin("node:sqlite") ? newPath() : ":memory:",
  });
  t.after(() => plugin.client.close());
  await plugin.client.callTool({ name: "save_memory", arguments: { content: "The job queue is BullMQ" } });
  return { ...plugin, manifest };
}

test("the bundle serves the tools that its manifest lists", async (t) => {
  const { client, manifest } = await start(t, layOutDesktopBundle, "manifest.json", ({ server }) => server.mcp_config);
  const namesOf = ({ tools }) => tools.map(({ name }) => name).sort();
  assert.deepEqual(namesOf(await client.listTools()), namesOf(manifest));
  const found = await client.callTool({ name: "search_memory", arguments: { query: "任务队列" } });
  assert.match(found.structuredContent.memories[0].content, /BullMQ/);
});

test("the plugin answers its hooks", async (t) => {
  const { fire } = await start(t, layOutPlugin, ".mcp.json", ({ mcpServers }) => mcpServers.memory);
  const answer = await fire("UserPromptSubmit", { session_id: "s", prompt: "Which job queue do we use?" });
  assert.match(answer.hookSpecificOutput.additionalContext, /BullMQ/);
});
