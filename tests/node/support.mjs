import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { open } from "aforesaid";

export const CLI = fileURLToPath(new URL("../../dist/lib/cli.js", import.meta.url));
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

/** A store that is closed when the test ends. */
export async function opened(t, options) {
  const memory = await open(options);
  t.after(() => memory.close());
  return memory;
}

export function run(command, args, options) {
  return new Promise((resolve) => {
    const done = (error, out, err) => resolve({ status: error ? (error.code ?? error.signal) : 0, out, err });
    execFile(command, args, { maxBuffer: 1 << 28, ...options }, done);
  });
}

export const node = (...args) => run(process.execPath, args);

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

/** Runs `body` as a module in a process of its own, where `open` and `input` are defined. */
export function script(body, input, env) {
  const source = `import { open } from "aforesaid"; const input = ${JSON.stringify(input)};\n${body}`;
  return run(process.execPath, ["--input-type=module", "--eval", source], { env: { ...process.env, ...env } });
}
