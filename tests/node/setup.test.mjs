// `setup` and `doctor`, in a home of their own. `tests/clients` has them with Claude Code.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { writeInto } from "./claude-code-support.mjs";
import { CLI, newFile, newPath, run } from "./support.mjs";

const APP_DATA = process.platform === "darwin" ? "Library/Application Support" : ".config";

function newHome() {
  const home = join(newPath(), "it's 家");
  mkdirSync(home, { recursive: true });
  const env = { HOME: home, USERPROFILE: home, APPDATA: join(home, APP_DATA), LOCALAPPDATA: home, PATH: home };
  const cli = (...args) => run(process.execPath, [CLI, "--store", join(home, "store"), ...args], { env, cwd: home });
  return { home, cli, file: join(home, APP_DATA, "Claude", "claude_desktop_config.json") };
}

test("Claude Desktop gets a server that runs, keeps its other settings, and is examined by doctor", async (t) => {
  const { cli, file } = newHome();
  const before = { theme: "dark", mcpServers: { other: { command: "other" } } };
  writeInto(file, `\uFEFF${JSON.stringify(before)}`);
  const read = () => JSON.parse(readFileSync(file, "utf8"));
  const unasked = await cli("setup");
  assert.deepEqual([unasked.status, /Found: claude-desktop/.test(unasked.err)], [2, true]);

  assert.match((await cli("setup", "claude-desktop")).out, /Claude Desktop is connected/);
  const connected = read();
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport(connected.mcpServers.aforesaid));
  t.after(() => client.close());
  await client.callTool({ name: "save_memory", arguments: { content: "Rent is due on the first" } });
  const well = await cli("doctor");
  assert.equal(well.status, 0, well.out);
  assert.match(well.out, /^ok +Store: .*memories: 1\n.*^off +Claude Code: not found.*^ok +Claude Desktop/ms);

  assert.match((await cli("doctor", "--store", newPath())).out, /Claude Desktop: connected, but to the store in .*家/);

  connected.mcpServers.aforesaid.command = newPath();
  writeFileSync(file, JSON.stringify(connected));
  const unwell = await cli("doctor", "--model", newPath());
  assert.equal(unwell.status, 1);
  assert.match(unwell.out, /^wrong Model: .*^wrong Claude Desktop: .* is gone/ms);

  await cli("setup", "claude-desktop", "--remove");
  assert.deepEqual(read(), before);
});

test("a client that cannot be connected is left alone, and the cause is named", async () => {
  const { cli, file } = newHome();
  writeInto(file, '{ "mcpServers": {}, }');
  const { status, err } = await cli("setup", "claude-code", "claude-desktop");
  assert.equal(status, 1);
  assert.match(err, /claude plugin .* failed.*claude_desktop_config.json cannot be read/s);
  assert.equal(readFileSync(file, "utf8"), '{ "mcpServers": {}, }');
  assert.match((await cli("doctor", "--store", newFile("not a folder"))).out, /^wrong Store: /);
});
