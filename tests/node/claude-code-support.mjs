import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { root } from "../../tools/lib/run.mjs";

const { hooks } = JSON.parse(readFileSync(join(root, "plugin/hooks/hooks.json"), "utf8"));

/** Starts the plugin's server, and fires its hooks as Claude Code does: by `hooks.json`, with "" for a missing field. */
export async function startPlugin(args, folder, env = {}) {
  const client = new Client({ name: "test", version: "1" });
  // Patient, since no test is about speed.
  env = { CLAUDE_PROJECT_DIR: folder, CLAUDE_CODE_ENTRYPOINT: "cli", AFORESAID_HOOK_MILLIS: "50000", ...env };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: "ignore" }));
  async function fire(event, fields) {
    const { tool, input } = hooks[event][0].hooks[0];
    const filled = Object.entries(input).map(([name, template]) => [name, fields[template.slice(2, -1)] ?? ""]);
    const { content } = await client.callTool({ name: tool, arguments: Object.fromEntries(filled) });
    return JSON.parse(content[0].text);
  }
  return { client, fire };
}

export function writeInto(file, contents) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, contents);
  return file;
}

/** A session's file, with rows in the shapes that Claude Code 2.1 writes. */
export class Transcript {
  id = randomUUID();
  rows = [{ type: "mode", mode: "normal" }];
  leaf = null;

  constructor(cwd) {
    this.cwd = cwd;
  }

  add(row) {
    const uuid = randomUUID();
    const common = { isSidechain: false, uuid, timestamp: new Date().toISOString(), entrypoint: "cli", cwd: this.cwd };
    this.rows.push({ parentUuid: this.leaf, ...common, ...row });
    this.leaf = uuid;
    return this;
  }

  user(content, more) {
    return this.add({ type: "user", message: { role: "user", content }, ...more });
  }

  typed(content, promptId = randomUUID(), more = {}) {
    return this.user(content, {
      promptId,
      turnPromptId: promptId,
      origin: { kind: "human" },
      promptSource: "typed",
      ...more,
    });
  }

  reply(text, more) {
    const message = { id: randomUUID(), role: "assistant", content: [{ type: "text", text }] };
    return this.add({ type: "assistant", message, ...more });
  }

  /** `config` is Claude Code's folder. */
  saveIn(config, tail = "") {
    const lines = this.rows.map((row) => `${JSON.stringify({ ...row, sessionId: this.id })}\n`);
    return writeInto(join(config, "projects", "-code", `${this.id}.jsonl`), lines.join("") + tail);
  }
}
