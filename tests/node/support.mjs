import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/lib/cli.js", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "aforesaid-"));
let made = 0;
after(() => rmSync(scratch, { recursive: true, force: true }));

/** A path that nothing is at yet. */
export const newPath = () => join(scratch, `${made++}`);

export function newFile(contents) {
  const path = newPath();
  writeFileSync(path, contents);
  return path;
}

export function node(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, (error, out, err) => resolve({ status: error?.code ?? 0, out, err }));
  });
}

export const cli = (store, ...args) => node(CLI, "--store", store, ...args);

/** A Claude export with a chat for each list of turns. */
export function claudeExport(...chats) {
  const conversation = (turns, number) => ({
    uuid: `chat-${number}`,
    name: "",
    chat_messages: turns.map((text, index) => ({
      uuid: `message-${number}-${index}`,
      sender: index % 2 ? "assistant" : "human",
      created_at: new Date(Date.now() - 86_400_000).toISOString(),
      content: [{ type: "text", text }],
    })),
  });
  return JSON.stringify(chats.map(conversation));
}
