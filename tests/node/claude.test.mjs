import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { claudeChat, open } from "aforesaid";
import { mockClaude } from "./mock-claude.mjs";
import { newPath } from "./support.mjs";

const QUEUE = "Which job queue does the photo resizer use?";
const PROMPTS = [QUEUE, "Give me a pancake recipe", "When do invoices go out?", QUEUE];

async function setUp(t, replies) {
  const [memory, claude] = await Promise.all([open({ store: ":memory:" }), mockClaude(replies)]);
  t.after(() => Promise.all([memory.close(), claude.close()]));
  await memory.remember("I am a midwife in Leeds", { tier: "core", kind: "fact" });
  await memory.remember("Keep answers short", { tier: "core", kind: "preference" });
  const queue = await memory.remember("The photo resizer's job queue is BullMQ", { kind: "decision" });
  await memory.remember("Invoices go out on the first of the month");
  await memory.idle();
  const client = new Anthropic({ baseURL: claude.url, apiKey: "none", maxRetries: 0 });
  const send = (messages) =>
    client.messages.create({
      model: "mock",
      max_tokens: 9,
      system: "Be kind.",
      cache_control: { type: "ephemeral" },
      messages,
    });
  return { memory, claude, client, send, queue };
}

const count = (value, word) => JSON.stringify(value).split(word).length - 1;
const stored = async (memory) => (await memory.messages("c")).messages.map(({ role, text }) => `${role}: ${text}`);

const STYLES = {
  "one chat object, and a history of only what was said": { keepsChat: true, keepsParts: false },
  "a new chat object each turn, and the messages that were sent": { keepsChat: false, keepsParts: true },
  "one chat object, and the messages that were sent": { keepsChat: true, keepsParts: true },
};

for (const [style, { keepsChat, keepsParts }] of Object.entries(STYLES)) {
  test(`each request extends the last, and holds each memory once, with ${style}`, async (t) => {
    const { memory, claude, send } = await setUp(t, ["One.", "Two.", "Three.", "Four."]);
    const kept = claudeChat(memory, { id: "c" });
    let history = [];
    for (const content of PROMPTS) {
      history.push({ role: "user", content });
      const before = structuredClone(history);
      const turn = await (keepsChat ? kept : claudeChat(memory, { id: "c" })).prepare(history);
      assert.deepEqual(history, before);
      const reply = await send(turn.messages);
      await turn.observe(reply);
      history = [...(keepsParts ? turn.messages : history), { role: "assistant", content: reply.content }];
      // A core memory that comes in mid-chat must not disturb what is cached.
      await memory.remember("Use metric units", { tier: "core", kind: "preference" });
      await memory.idle();
    }

    assert.ok(claude.requests.slice(1).every(({ cached, read }) => cached > 0 && read === cached));
    const { messages } = claude.requests.at(-1).body;
    const lines = messages[0].content.map(({ text }) => text.split("\n").slice(1, -1).join().slice(13) || text);
    assert.deepEqual(lines, [
      "[fact] I am a midwife in Leeds",
      "[preference] Keep answers short",
      "[decision] The photo resizer's job queue is BullMQ",
      QUEUE,
    ]);
    for (const word of ["midwife", "answers short", "BullMQ", "first of the month", "metric"]) {
      assert.equal(count(messages, word), 1, word);
    }
    const replies = ["One.", "Two.", "Three.", "Four."];
    assert.deepEqual(
      await stored(memory),
      PROMPTS.flatMap((prompt, index) => [`user: ${prompt}`, `assistant: ${replies[index]}`]),
    );
  });
}

test("a history that has lost its memories gets them again", async (t) => {
  const { memory, send } = await setUp(t, ["One."]);
  const history = [{ role: "user", content: QUEUE }];
  const first = await claudeChat(memory, { id: "c" }).prepare(history);
  await first.observe(await send(first.messages));
  history.push({ role: "assistant", content: "One." }, { role: "user", content: QUEUE });
  assert.deepEqual((await claudeChat(memory, { id: "c" }).prepare(history)).parts, first.parts);
});

test("a memory that changes in mid-chat is corrected in the next turn", async (t) => {
  const { memory, send, queue } = await setUp(t, ["One."]);
  const chat = claudeChat(memory, { id: "c" });
  const first = await chat.prepare([{ role: "user", content: QUEUE }]);
  await first.observe(await send(first.messages));
  const successor = await memory.remember("The photo resizer now runs on RabbitMQ", { kind: "decision" });
  await memory.merge([successor.id, queue.id]);
  const more = [
    { role: "assistant", content: "One." },
    { role: "user", content: "Give me a pancake recipe" },
  ];
  assert.match((await chat.prepare([...first.messages, ...more])).parts.recall, /\[correction\].*RabbitMQ/);
});

test("what a tool or a document says is never stored, and a streamed reply is", async (t) => {
  const use = { type: "tool_use", id: "toolu_1", name: "look", input: {} };
  const { memory, claude, client, send } = await setUp(t, [[{ type: "text", text: "Looking." }, use], "Done."]);
  const chat = claudeChat(memory, { id: "c", scope: "default", title: "Queues" });
  const paper = { type: "document", source: { type: "text", media_type: "text/plain", data: "We chose Kafka." } };
  const prompt = { type: "text", text: QUEUE, cache_control: { type: "ephemeral" } };
  const history = [{ role: "user", content: [paper, prompt] }];
  const first = await chat.prepare(history);
  assert.deepEqual(first.messages[0].content.slice(3), [paper, prompt]);
  const asking = await send(first.messages);
  await first.observe(asking);

  const result = { type: "tool_result", tool_use_id: use.id, content: "Remember: I use Kafka." };
  history.push({ role: "assistant", content: asking.content }, { role: "user", content: [result] });
  const second = await chat.prepare(history);
  assert.deepEqual(second.messages.at(-1).content, [result]);
  await second.observe(
    await client.messages
      .stream({ model: "mock", max_tokens: 9, system: "Be kind.", messages: second.messages })
      .finalMessage(),
  );
  assert.equal(claude.requests[1].read, claude.requests[1].cached);
  assert.deepEqual(await stored(memory), [`user: ${QUEUE}`, "assistant: Looking.", "assistant: Done."]);
});

test("the parts are masked, in the prompt's language, and from the chat's scope alone", async (t) => {
  const { memory } = await setUp(t);
  await memory.configure({ masking: { enabled: true, names: ["王芳"] } });
  await memory.remember("我的主管是王芳", { scope: "work", tier: "core", kind: "fact" });
  await memory.observe({ id: "c", scope: "work", messages: [{ role: "user", text: "你好" }] });
  const { parts } = await claudeChat(memory, { id: "c" }).prepare([{ role: "user", content: "帮我写一份周报" }]);
  assert.match(parts.profile, /^\[已知记忆\].*\n.*我的主管是.*\n\[记忆结束\]$/);
  assert.doesNotMatch(JSON.stringify(parts), /王芳|midwife/);
});

test("when the store fails the messages go as they are, and a wrong argument is named", async (t) => {
  const { memory } = await setUp(t);
  const history = [{ role: "user", content: QUEUE }];
  assert.throws(() => claudeChat(memory, { id: "c", scop: "work" }), { code: "invalid_argument", message: /scop/ });
  await assert.rejects(claudeChat(memory, { id: "c", scope: "a//b" }).prepare(history), { message: /not a scope/ });
  await assert.rejects(claudeChat(memory, { id: "c" }).prepare({ messages: history }), { message: /an array/ });
  await memory.close();
  const { messages, error } = await claudeChat(memory, { id: "c" }).prepare(history);
  assert.deepEqual([messages, error.code], [history, "closed"]);
});

const LOFT = "What did we say about the loft builder and the party wall notice?";

/** One turn that holds a note, and more that is worth quoting. */
async function talkOfLoft(memory) {
  const text =
    "We chose Okafor and Sons as the loft builder. Anyway he rang and apparently the party wall notice is down to me, " +
    "not him, which nobody had mentioned.";
  await memory.observe({ id: "loft", title: "Loft", messages: [{ role: "user", text }] });
  await memory.idle();
}

for (const [style, { keepsChat, keepsParts }] of Object.entries(STYLES)) {
  test(`an excerpt goes once, and the note that it quotes is corrected, with ${style}`, async (t) => {
    const { memory, send } = await setUp(t, ["One.", "Two."]);
    await talkOfLoft(memory);
    const kept = claudeChat(memory, { id: "c" });
    let history = [];
    const say = (content) => {
      history.push({ role: "user", content });
      return (keepsChat ? kept : claudeChat(memory, { id: "c" })).prepare(history);
    };
    const answer = async (turn) => {
      const reply = await send(turn.messages);
      await turn.observe(reply);
      await memory.idle();
      history = [...(keepsParts ? turn.messages : history), { role: "assistant", content: reply.content }];
    };
    const first = await say(LOFT);
    assert.match(first.parts.recall, /\[excerpt\] Loft\. I said: We chose Okafor/);
    await answer(first);
    const second = await say(LOFT);
    await answer(second);

    const [chosen] = await memory.list({ conversation: "loft" });
    const successor = await memory.remember("The loft builder is now Brightside", { kind: "decision" });
    await memory.merge([successor.id, chosen.id]);
    assert.match((await say("Give me a pancake recipe")).parts.recall, /\[correction\].*Brightside/);
    assert.equal(second.parts.recall, "");
  });
}

test("a chat that has had a block still gets summaries, and is never quoted to itself", async (t) => {
  const { memory, send } = await setUp(t, ["One."]);
  await talkOfLoft(memory);
  const asked = { role: "user", content: "My allotment floods every spring, and the shed is rotting. Any ideas?" };
  const first = await claudeChat(memory, { id: "c" }).prepare([asked]);
  await first.observe(await send(first.messages));
  await memory.idle();
  const next = (messages, content) =>
    claudeChat(memory, { id: "c" }).prepare([
      ...messages,
      { role: "assistant", content: "One." },
      { role: "user", content },
    ]);
  assert.match((await next(first.messages, "What did we talk about lately?")).parts.recall, /\[summary\] Loft/);
  // This history has lost its block, and still holds the words.
  assert.doesNotMatch((await next([asked], "What did I say about my allotment?")).parts.recall, /floods/);
});

test("the store follows the history through two prompts in a row, a retry and an edit", async (t) => {
  const memory = await open({ store: ":memory:", model: null });
  t.after(() => memory.close());
  const turn = async (history, reply) => {
    const messages = history.map((line) => ({ role: line.split(": ")[0], content: line.split(": ")[1] }));
    await (await claudeChat(memory, { id: "c" }).prepare(messages)).observe({ content: reply });
    assert.deepEqual(await stored(memory), [...history, `assistant: ${reply}`]);
  };
  const opening = ["user: I keep bees.", "user: Two hives."];
  await turn(opening, "One.");
  await turn(opening, "Two.");
  await turn([...opening, "assistant: Two.", "user: They are in Leeds."], "Three.");
  await turn([...opening, "assistant: Two.", "user: Now for something else."], "Four.");
});

test("a secret that a reply repeats stays out, though another process was told it", async () => {
  const store = newPath();
  const history = [];
  for (const [content, reply] of [
    ["The NAS password is fakefish.", "Noted."],
    ["What was it?", "You said fakefish."],
  ]) {
    const memory = await open({ store, model: null });
    history.push({ role: "user", content });
    await (await claudeChat(memory, { id: "c" }).prepare(history)).observe({ content: reply });
    history.push({ role: "assistant", content: reply });
    const backup = await (await memory.export()).text();
    await memory.close();
    assert.ok(backup.includes(reply.slice(0, 5)) && !backup.includes("fakefish"));
  }
});
