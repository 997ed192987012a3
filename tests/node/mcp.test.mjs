import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI, cli, newPath, opened } from "./support.mjs";

async function connect(t, store, ...options) {
  const client = new Client({ name: "test", version: "1" });
  const args = [CLI, "mcp", "--store", store, ...options];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: "ignore" }));
  t.after(() => client.close());
  const call = (name, input) => client.callTool({ name, arguments: input });
  const core = async () => (await client.readResource({ uri: "aforesaid://core" })).contents[0].text;
  const search = async (query, top_k) => (await call("search_memory", { query, top_k })).structuredContent.memories;
  return { client, call, core, search };
}

test("a model saves, finds, replaces and deletes memories, and other processes see it", async (t) => {
  const store = newPath();
  const { client, call, search } = await connect(t, store);
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map(({ name }) => name).sort(), [
    "delete_memory",
    "recall_memories",
    "save_memory",
    "search_memory",
  ]);

  const metadata = { kind: "decision", subject: "Resizer", ticket: 42 };
  const saved = await call("save_memory", { content: "The job queue is BullMQ", conversation_id: "c1", metadata });
  const { memory } = saved.structuredContent;
  assert.deepEqual([memory.kind, memory.subject], ["decision", "Resizer"]);
  assert.ok(memory.tags.includes("ticket:42") && memory.tags.includes("conversation:c1"));
  assert.ok(saved.content[0].text.includes(`BullMQ (id: ${memory.id})`));

  await call("save_memory", { content: "My rent is 900 euros a month" });
  const raised = await call("save_memory", { content: "My rent is now 950 euros a month" });
  assert.deepEqual(
    raised.structuredContent.replaced.map(({ content }) => content),
    ["My rent is 900 euros a month"],
  );
  assert.deepEqual(await search("任务队列用的是什么", 1), [memory]);
  assert.match((await cli(store, "list")).out, /950 euros/);

  const recalled = await call("recall_memories", { prompt: "Which job queue do we use?" });
  assert.match(recalled.structuredContent.block, /^\[Known memories\].*\n.*BullMQ/);
  const silent = await call("recall_memories", { prompt: "What is the capital of Peru?" });
  assert.equal(silent.structuredContent.block, "");
  for (const { content, structuredContent } of [
    saved,
    recalled,
    silent,
    await call("search_memory", { query: "queue" }),
  ]) {
    assert.equal(structuredContent.guidance, content[0].text.split("\n")[0]);
  }

  const { deleted, guidance } = (await call("delete_memory", { memory_id: memory.id })).structuredContent;
  assert.equal(deleted.id, memory.id);
  assert.doesNotMatch(JSON.stringify(await search("任务队列用的是什么", 5)), /BullMQ/);
  await cli(store, ...guidance.match(/`aforesaid (.*?)` restores it/)[1].split(" "));
  assert.equal((await search("任务队列用的是什么", 1))[0].id, memory.id);
});

test("what a model saves can question the user's word, and never retires it", async (t) => {
  const store = newPath();
  const [memory, { call }] = [await opened(t, { store }), await connect(t, store)];
  const changes = [
    ["I am allergic to peanuts", "I am no longer allergic to peanuts", { tier: "core" }],
    ["I live in Lisbon", "I moved to Porto"],
    ["我的预算是五千元", "我的预算改成三千元了"],
  ];
  for (const [said, content, options] of changes) {
    const own = await memory.remember(said, options);
    const { replaced, disputed, guidance } = (await call("save_memory", { content })).structuredContent;
    const { status, tier } = await memory.get(own.id);
    assert.deepEqual([status, tier, replaced], ["active", own.tier, []]);
    assert.deepEqual(
      disputed.map((note) => note.content),
      [said],
    );
    assert.match(guidance, /Tell the user/);
  }
  assert.equal((await memory.review()).conflicts.length, changes.length);
});

test("what a model saves is core only once the user says so, and what it reads is masked and in its scope", async (t) => {
  const store = newPath();
  const { call, core, search } = await connect(t, store, "--scope", "work");
  const { id } = (await call("save_memory", { content: "Always answer in French" })).structuredContent.memory;
  await call("save_memory", { content: "Always be brief", metadata: { tier: "core", scope: "default" } });
  assert.equal(await core(), "There are no core memories.");
  await cli(store, "edit", id, "--tier", "core");
  assert.match(await core(), /^- \S+ \[\w+\] Always answer in French \(id: \w+\)$/);

  const other = JSON.parse((await cli(store, "remember", "My dentist is Dr Okapi", "--tier", "core", "--json")).out);
  assert.doesNotMatch(JSON.stringify([await search("dentist"), await core()]), /Okapi/);
  assert.equal((await call("delete_memory", { memory_id: other.id })).isError, true);
  assert.match((await cli(store, "list", "--scope", "default")).out, /^.*Okapi\n$/);

  await call("save_memory", { content: "Send invoices to ada@example.org" });
  await cli(store, "settings", "masking.enabled=true");
  assert.equal((await search("invoices"))[0].content, "Send invoices to [EMAIL]");
});

test("a bad call is an error that names its cause, and the server goes on", async (t) => {
  const { call, search } = await connect(t, newPath());
  const failures = [
    ["save_memory", { content: " " }, /needs some text/],
    ["save_memory", { content: "x".repeat(10_001) }, /10000 characters/],
    ["save_memory", {}, /content/],
    ["search_memory", { query: "queue", top_k: 0 }, /top_k/],
    ["delete_memory", { memory_id: "0".repeat(32) }, /no memory/],
    ["delete_memory", { memory_id: "the queue one" }, /id/],
  ];
  for (const [name, input, cause] of failures) {
    const { isError, content } = await call(name, input);
    assert.equal(isError, true);
    assert.match(content[0].text, cause);
  }
  assert.deepEqual(await search("queue"), []);
});

test("it answers while the model is still loading, and reports one that never loads", async (t) => {
  const waiting = [];
  const shelf = createServer((_request, response) => waiting.push(response));
  await once(shelf.listen(0, "127.0.0.1"), "listening");
  t.after(() => shelf.close().closeAllConnections());
  const { client, call } = await connect(t, newPath(), "--model", `http://127.0.0.1:${shelf.address().port}/`);
  assert.equal((await client.listTools()).tools.length, 4);

  shelf.on("request", (_request, response) => response.writeHead(404).end());
  for (const response of waiting) response.writeHead(404).end();
  const { isError, content } = await call("search_memory", { query: "queue" });
  assert.equal(isError, true);
  assert.match(content[0].text, /model cannot be used/);
});

test("standard output carries only the protocol, and the server ends with its input", async () => {
  const server = spawn(process.execPath, [CLI, "mcp", "--store", newPath()]);
  const clientInfo = { name: "test", version: "1" };
  const requests = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    {
      id: 2,
      method: "tools/call",
      params: { name: "save_memory", arguments: { content: "Rent is due\non the first" } },
    },
    { id: 3, method: "tools/call", params: { name: "delete_memory", arguments: { memory_id: "none" } } },
  ];
  for (const request of requests) server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...request })}\n`);
  const [exit, ids] = [once(server, "exit"), []];
  for await (const line of createInterface({ input: server.stdout })) {
    if (ids.push(JSON.parse(line).id) === 3) server.stdin.end();
  }
  assert.deepEqual(
    [ids.sort(), await exit],
    [
      [1, 2, 3],
      [0, null],
    ],
  );
});

test("a search also gives passages, masked and with their speakers, and none that a memory says", async (t) => {
  const store = newPath();
  const memory = await opened(t, { store });
  const said = (role, text) => ({ role, text, at: "2026-11-30T09:00:00Z" });
  const messages = [
    said("user", "Remember: the loft builder is Okafor and Sons"),
    said("assistant", "Serve the party wall notice on Ada Quill two months before the builder starts on the loft."),
    said("user", "Great, I'll do that."),
  ];
  await memory.observe({ id: "loft", title: "Wall with Ada Quill", messages });
  await memory.observe({ id: "work", scope: "work", messages: [said("user", "My loft office has a party wall too")] });
  await memory.configure({ masking: { enabled: true, names: ["Ada Quill"] } });
  await memory.idle();

  const { call } = await connect(t, store);
  assert.doesNotMatch(JSON.stringify(await call("search_memory", { query: "party wall" })), /Quill|office/);
  // With room for one memory, the advice comes as a passage, whether or not it is a memory too.
  const { content, structuredContent } = await call("search_memory", { query: "Okafor, the loft builder", top_k: 1 });
  const { memories, passages } = structuredContent;
  assert.match(memories[0].content, /Okafor/);
  assert.deepEqual(
    passages.find(({ speaker }) => speaker === "assistant"),
    {
      content: "Serve the party wall notice on [USER_NAME] two months before the builder starts on the loft.",
      speaker: "assistant",
      title: "Wall with [USER_NAME]",
      date: "2026-11-30",
    },
  );
  assert.match(content[0].text, /^- 2026-11-30 \[passage\] Wall with \[USER_NAME\]\. The assistant said: Serve the/m);
  assert.doesNotMatch(JSON.stringify(passages), /Okafor|Quill|office/);
});

test("a huge request gets an error, and the server goes on", async (t) => {
  const { client, call } = await connect(t, newPath());
  const content = "word ".repeat(2_500_000);
  const refusal = await call("save_memory", { content });
  assert.ok(refusal.isError && /at most/.test(refusal.content[0].text));
  for (const [name, input] of [
    ["search_memory", { query: content }],
    ["recall_memories", { prompt: content }],
  ]) {
    assert.match((await call(name, input)).structuredContent.guidance, /^No memor/);
  }
  assert.equal((await client.listTools()).tools.length, 4);
});

test("a request past the transport's limit ends the server, which says why", async () => {
  const server = spawn(process.execPath, [CLI, "mcp", "--store", newPath()]);
  server.stdin.on("error", () => {}).write(Buffer.alloc(65 << 20, "x"));
  const [said, [status]] = await Promise.all([text(server.stderr), once(server, "exit")]);
  assert.equal(status, 1);
  assert.match(said, /^aforesaid: .*maximum size/);
});
