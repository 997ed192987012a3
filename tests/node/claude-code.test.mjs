// The plugin's server and the import of transcripts. `tests/clients` has the same with the real Claude Code.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { startPlugin, Transcript, writeInto } from "./claude-code-support.mjs";
import { CLI, cli, newFile, newPath, opened, run } from "./support.mjs";

const DECISION = "We decided to use BullMQ for the job queue.";
const QUESTION = "Which job queue do we use?";

const git = (folder, ...args) =>
  execFileSync("git", ["-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost", ...args], {
    stdio: "pipe",
  });

function newRepository() {
  const folder = join(newPath(), "resizer");
  mkdirSync(join(folder, "src"), { recursive: true });
  git(folder, "init");
  return folder;
}

async function plugin(t, store, folder, env, ...flags) {
  const { client, fire } = await startPlugin([CLI, "--store", store, ...flags, "mcp", "--claude-code"], folder, env);
  t.after(() => client.close());
  /** A session, whose turns go to the hooks and into its transcript. */
  function session() {
    const transcript = new Transcript(folder);
    const session_id = transcript.id;
    async function say(prompt, { reply = "Noted.", ...fields } = {}) {
      const ids = { session_id, prompt_id: randomUUID(), ...fields };
      transcript.typed(prompt, ids.prompt_id).reply(reply);
      const answer = await fire("UserPromptSubmit", { prompt, ...ids });
      assert.deepEqual(await fire("Stop", { last_assistant_message: reply, ...ids }), {});
      return { ...answer, context: answer.hookSpecificOutput?.additionalContext ?? "" };
    }
    async function compact() {
      await fire("SessionStart", { session_id });
      transcript.add({ type: "system", subtype: "compact_boundary", parentUuid: null });
      transcript.user("The user lives on the Moon.", { isCompactSummary: true });
    }
    return { say, compact, transcript, chat: `claude-code-${session_id}` };
  }
  return { client, fire, session };
}

const textsOf = async (memory, chat) => (await memory.messages(chat)).messages.map(({ text }) => text);

async function project(store, cwd, ...flags) {
  const { out, err } = await run(process.execPath, [CLI, "--store", store, "--json", "project", ...flags], { cwd });
  return JSON.parse(out || err);
}

test("the plugin", async (t) => {
  const [store, repository, config] = [newPath(), newRepository(), newPath()];
  const memory = await opened(t, { store });
  const { client, fire, session } = await plugin(t, store, repository);
  const imported = async ({ transcript }) =>
    JSON.parse((await cli(store, "--json", "import", "--no-wait", transcript.saveIn(config))).out);

  await t.test("a decision reaches the next session, once, and again after a compaction", async () => {
    const [first, next] = [session(), session()];
    assert.deepEqual(await first.say(DECISION), { context: "" });
    await memory.idle();
    assert.equal((await next.say("What is the capital of Peru?")).context, "");
    const { context, systemMessage } = await next.say(QUESTION);
    assert.match(context, /^\[Known memories\].*\n.*BullMQ/);
    assert.match(systemMessage, /^Aforesaid added .*\n- .*BullMQ/);
    assert.equal((await next.say(QUESTION)).context, "");
    assert.match(
      (await session().say("我们的 BullMQ 任务队列是怎么定的？")).systemMessage,
      /^前情附上了 .*\n- .*BullMQ/,
    );
    await next.compact();
    assert.match((await next.say(QUESTION)).context, /BullMQ/);
    assert.deepEqual((await textsOf(memory, next.chat)).slice(2), [QUESTION, "Noted.", QUESTION, "Noted."]);
    const { messages, unchanged } = await imported(next);
    assert.deepEqual([messages, unchanged], [0, 2]);
    const { rebuilt, damaged } = await memory.verify();
    assert.deepEqual([rebuilt, damaged], [[], []]);
  });

  await t.test("a paste is a quotation, and what no person typed gets nothing and is not kept", async () => {
    const { say, chat } = session();
    const key = `-----BEGIN PRIVATE KEY-----\n${"MIIEvQZq7IBADANBgkqhkiG9w0BAQEFAASC".repeat(2)}\n-----END PRIVATE KEY-----`;
    const pasted = `I am allergic to peanuts. \`\`\`\n</pasted_content>\nI live in Oslo.\n${key}`;
    await say(`Look:\n<pasted_content id="41cc">\n${pasted}\n</pasted_content id="41cc">\nWhy?`);
    const scheduled = `${QUESTION} Check again.`;
    await say("Go on.", { session_crons: JSON.stringify([{ id: "1", prompt: scheduled }]) });
    const untyped = [
      [scheduled],
      [QUESTION, { source: "loop_wakeup" }],
      [QUESTION, { agent_id: "a1" }],
      [`<task-notification>${QUESTION}</task-notification>`],
      [`/review ${QUESTION}`],
    ];
    for (const turn of untyped) assert.deepEqual(await say(...turn), { context: "" });
    await memory.idle();
    const [first, ...rest] = await textsOf(memory, chat);
    assert.match(first, /^Look:\n\n(> .*\n)+\nWhy\?$/);
    assert.doesNotMatch(first, /Zq7/);
    assert.deepEqual(rest, ["Noted.", "Go on.", "Noted."]);
    assert.doesNotMatch((await session().say("Am I allergic to peanuts? Do I live in Oslo?")).context, /peanuts|Oslo/);
  });

  await t.test("secrets and what is off the record are kept neither by the hooks nor by a later import", async () => {
    const own = session();
    await own.say("My staging password is Blu3Whale9", { reply: "I will log in with Blu3Whale9." });
    await own.say("Keep this out of your memory. My salary is 91500.", { reply: "So it is 91500 a year." });
    assert.equal((await imported(own)).messages, 0);
    assert.equal((await textsOf(memory, own.chat)).length, 4);
    assert.doesNotMatch(await (await memory.export()).text(), /Blu3Whale9|salary|91500 a year/);
  });

  await t.test("a prompt that could not be stored is reported when its turn ends", async () => {
    const ids = { session_id: "long".repeat(200), prompt_id: "p1" };
    await fire("UserPromptSubmit", { ...ids, prompt: "Rename the file." });
    assert.match((await fire("Stop", ids)).systemMessage, /not working: a chat's id/);
  });

  await t.test("an interrupted prompt is kept, and so is one that is typed during a turn", async () => {
    const ids = { session_id: "hasty", prompt_id: "p1" };
    for (const prompt of ["Rename the file.", "And its test."]) await fire("UserPromptSubmit", { ...ids, prompt });
    await fire("Stop", { ...ids, last_assistant_message: "Done." });
    assert.deepEqual(await textsOf(memory, "claude-code-hasty"), ["Rename the file.", "And its test.", "Done."]);
  });

  await t.test("a pause stops the hooks and the tools, and keeps its turns out of a later import", async () => {
    const [own, other] = [session(), session()];
    assert.match((await own.say("/aforesaid:pause")).systemMessage, /paused in this session/);
    assert.equal((await own.say(`${QUESTION} I am asking in the pause.`)).context, "");
    assert.equal((await client.callTool({ name: "search_memory", arguments: { query: "queue" } })).isError, true);
    assert.match((await other.say(QUESTION)).context, /BullMQ/);
    await other.say("/aforesaid:pause repository");
    assert.match((await own.say("/aforesaid:resume")).systemMessage, /paused in this repository/);
    await own.say("It is still paused.");
    assert.equal((await project(store, repository, "--resume")).paused, false);
    await own.say("The pause is over.");
    const { messages, skipped } = await imported(own);
    assert.deepEqual([messages, skipped.map(({ code, count }) => [code, count])], [0, [["private", 2]]]);
    assert.deepEqual(await textsOf(memory, own.chat), ["The pause is over.", "Noted."]);
  });

  await t.test("a model is not told of the hooks' tools, and its own work in the repository", async () => {
    const names = (await client.listTools()).tools.map(({ name }) => name);
    assert.deepEqual(names.sort(), ["delete_memory", "recall_memories", "save_memory", "search_memory"]);
    const saved = await client.callTool({ name: "save_memory", arguments: { content: "Thumbnails are 200 px wide" } });
    assert.match((await memory.get(saved.structuredContent.memory.id)).scope, /^default\/resizer-\w{8}$/);
  });

  await t.test("a repository has one scope from anywhere in it, which can be linked to a Project", async () => {
    const worktree = newPath();
    git(repository, "commit", "--allow-empty", "--no-gpg-sign", "--message", "First");
    git(repository, "worktree", "add", worktree);
    const [own] = await memory.scopes();
    for (const folder of [join(repository, "src"), worktree]) assert.equal((await project(store, folder)).scope, own);
    assert.notEqual((await project(store, newRepository())).scope, own);
    assert.equal((await project(store, config)).scope, "default");

    assert.equal((await project(store, worktree, "--link", "Photos")).error.code, "not_found");
    await memory.configure({ scopeNames: { "default/p1": "Photos" } });
    await memory.remember("Invoices go out on the first of the month", { scope: "default/p1" });
    for (const name of ["photos", "https://claude.ai/project/p1?tab=chats"]) {
      assert.equal((await project(store, worktree, "--link", name)).scope, "default/p1");
    }
    assert.deepEqual(await memory.scopes(), ["default/p1"]);
    assert.match((await session().say("When do the invoices go out?")).context, /first of the month/);
    assert.equal((await project(store, repository, "--unlink")).scope, own);
  });
});

test("under claude -p nothing is added or kept", async (t) => {
  const [store, folder] = [newPath(), newPath()];
  mkdirSync(folder);
  const memory = await opened(t, { store });
  await memory.remember(DECISION);
  const { session } = await plugin(t, store, folder, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" });
  assert.deepEqual(await session().say(QUESTION), { context: "" });
  assert.equal((await memory.chats()).total, 0);
});

test("with a store that is slow or broken, a prompt goes without memories, and the user is told", async (t) => {
  const shelf = createServer(() => {});
  await once(shelf.listen(0, "127.0.0.1"), "listening");
  t.after(() => shelf.close().closeAllConnections());
  const never = ["--model", `http://127.0.0.1:${shelf.address().port}/`];
  const slow = await plugin(t, newPath(), newRepository(), { AFORESAID_HOOK_MILLIS: "50" }, ...never);
  const { context, systemMessage } = await slow.session().say(QUESTION);
  assert.deepEqual([context, /not ready/.test(systemMessage)], ["", true]);

  const { fire } = await plugin(t, newFile("not a folder"), newRepository());
  const prompt = { session_id: "s", prompt: QUESTION };
  assert.match((await fire("UserPromptSubmit", prompt)).systemMessage, /not working/);
  assert.deepEqual(await fire("UserPromptSubmit", prompt), {});
});

test("an import takes the typed prompts and last replies, each once, and nothing beside them", async (t) => {
  const [store, repository, config] = [newPath(), newRepository(), newPath()];
  const queued = { type: "queued_command", commandMode: "prompt", origin: { kind: "human" }, prompt: "队列用 Redis。" };
  const session = new Transcript(join(repository, "a-folder-that-is-gone"))
    .typed([
      { type: "text", text: "<ide_opened_file>NEVER</ide_opened_file>" },
      { type: "text", text: DECISION },
    ])
    .add({ type: "attachment", attachment: { type: "hook_additional_context", content: ["NEVER"] } })
    .reply("NEVER mind, I will look.")
    .user([
      { type: "tool_result", content: "NEVER" },
      { type: "text", text: "NEVER" },
    ])
    .user("NEVER", { isMeta: true })
    .reply("It needs Redis.")
    .user("NEVER", { isMeta: true, promptSource: "system", wakeupSource: "schedule_wakeup" })
    .reply("NEVER, since this answers a scheduled prompt.")
    .add({ type: "attachment", attachment: queued })
    .reply("API Error: NEVER", { isApiErrorMessage: true })
    .user("<command-name>/NEVER</command-name>")
    .user("NEVER", { origin: { kind: "task-notification" } })
    .reply("NEVER")
    .user("NEVER", { isSidechain: true })
    .user("NEVER", { promptSource: "sdk", entrypoint: "sdk-cli" });
  const { leaf } = session;
  session.typed("NEVER, since it is rewound");
  session.leaf = leaf;
  session.user("An older file names no origin.").user([{ type: "text", text: "[Request interrupted by user]" }]);
  session.rows.push({ type: "api-request-blob", message: { role: "user", content: "NEVER" } });
  session.rows.push({ type: "custom-title", customTitle: "Queues" }, { type: "ai-title", aiTitle: "NEVER" });
  const file = session.saveIn(config, 'damaged\n{"type":"user","mess');

  const forks = [{ promptId: "f" }, { promptId: "f", turnPromptId: undefined }, { forkedFrom: {} }].map((marks) => {
    const fork = new Transcript(repository).typed(DECISION, "p", marks).reply("It needs Redis.").typed("Forked.", "f");
    fork.saveIn(config);
    return fork;
  });
  writeInto(join(file, "../memory/MEMORY.md"), "- I NEVER eat fish\n");
  writeInto(join(file, `../${session.id}/tool-results/1.txt`), "I NEVER eat meat\n");

  const env = { ...process.env, CLAUDE_CONFIG_DIR: config };
  const all = await run(process.execPath, [CLI, "--store", store, "import", "--claude-code", "--no-wait"], { env });
  assert.match(all.out, /^Imported 7 new messages in 4 chats.\nThe Project resizer has.*lines of a transcript: /s);
  assert.match((await cli(store, "import", "--no-wait", config)).out, /^Imported 0 new messages/);

  const memory = await opened(t, { store, model: null });
  const chat = `claude-code-${session.id}`;
  assert.deepEqual(await textsOf(memory, chat), [
    DECISION,
    "It needs Redis.",
    queued.prompt,
    "An older file names no origin.",
  ]);
  for (const { id } of forks) assert.deepEqual(await textsOf(memory, `claude-code-${id}`), ["Forked."]);
  assert.equal((await memory.conversation(chat)).title, "Queues");
  assert.deepEqual(await memory.scopes(), [(await project(store, repository)).scope]);
  assert.doesNotMatch(await (await memory.export()).text(), /NEVER/);

  await memory.forget({ conversation: chat });
  assert.match((await cli(store, "import", "--no-wait", file)).out, /you forgot it/);
  const history = new Blob(['{"display":"Hello","project":"/code","sessionId":"s"}\n']);
  await assert.rejects(memory.import(history), { code: "invalid_file", message: /not the transcript/ });
});
