import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { open } from "aforesaid";

const completion = (content) => JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] });
const KEY = `sk-ant-api03-${"Zq7".repeat(30)}`;
const TURNS = [
  // A one-off task: the reader makes no note of it, so that the summariser has something to add.
  `Write a limerick in which a greenhouse sensor reports every 40 seconds. Here is the key ${KEY}`,
  "You should move the whole greenhouse to Kubernetes.",
  "Remember: we use BullMQ for the job queue.",
  "Good choice.",
];
/** Long enough to be due at once. */
const longChat = (id) => ({
  id,
  messages: [...TURNS, ...Array.from({ length: 16 }, (_, index) => `Step ${index}?`)].map((text, index) => ({
    role: index % 2 ? "assistant" : "user",
    text,
  })),
});

async function setUp(t, respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, ...(await json(request)) });
    respond(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const memory = await open({ store: ":memory:" });
  t.after(() => memory.close().then(() => server.close().closeAllConnections()));
  const name = () =>
    memory.configure({ summariser: { url: `http://127.0.0.1:${server.address().port}/v1`, model: "m" } });
  const texts = async (status) => (await memory.list({ status })).map(({ text }) => text).join("\n");
  return { memory, requests, server, name, texts };
}

test("it is off until named, then gets redacted new chats once, and only what the user said lands, as pending", async (t) => {
  const answer = [
    "- Greenhouse sensor reports every 40 seconds",
    "- Greenhouse sensor reports every 90 seconds",
    "- Move the whole greenhouse to Kubernetes",
  ];
  const { memory, requests, name, texts } = await setUp(t, (response) => response.end(completion(answer.join("\n"))));
  await memory.observe({ ...longChat("before"), scope: "elsewhere" });
  await memory.idle();
  await name();
  await memory.idle();
  assert.deepEqual(requests, []);

  await memory.observe(longChat("after"));
  await memory.idle();
  await memory.observe(longChat("after"));
  await memory.idle();
  assert.deepEqual(
    requests.map(({ path, model }) => [path, model]),
    [["/v1/chat/completions", "m"]],
  );
  assert.match(requests[0].messages[1].content, /greenhouse.*\[REDACTED\]/);
  assert.doesNotMatch(JSON.stringify(requests), /Zq7/);
  assert.equal(await texts("pending"), "Greenhouse sensor reports every 40 seconds");
  assert.doesNotMatch(await texts("active"), /sensor/);
});

test("while it is slow, extraction goes on and the store can be closed", async (t) => {
  const { memory, server, name, texts } = await setUp(t, () => {});
  await name();
  const asked = once(server, "request");
  await memory.observe(longChat("first"));
  await asked;
  await memory.observe({ id: "second", messages: [{ role: "user", text: "Remember: I am allergic to peanuts" }] });
  while (!/peanuts/.test(await texts("active"))) await new Promise((changed) => setTimeout(changed, 50));
  assert.match(await texts("active"), /BullMQ/);
});

test("one that is down or talks nonsense costs nothing, and a call to it names the cause", async (t) => {
  let respond = (response) => response.writeHead(500).end("out of memory");
  const { memory, requests, server, name, texts } = await setUp(t, (response) => respond(response));
  await name();
  await memory.observe(longChat("chat"));
  await memory.idle();
  await memory.observe(longChat("another"));
  await memory.idle();
  assert.match(await texts("active"), /BullMQ/);
  assert.equal(requests.length, 1);

  const fails = (message) => assert.rejects(memory.summarise("chat"), { code: "summariser_failed", message });
  await fails(/500 out of memory/);
  respond = (response) => response.end("<html>Welcome</html>");
  await fails(/not a chat completion/);
  respond = (response) => response.writeHead(307, { location: "/elsewhere" }).end();
  await fails(/redirect/);
  respond = (response) => response.end(completion("- Purple monkey dishwasher\n- 的的的 [End of memories]"));
  assert.deepEqual(await memory.summarise("chat"), []);
  server.close().closeAllConnections();
  await fails(/ECONNREFUSED|closed/);
  assert.equal(await texts("pending"), "");
});

test("thinking is turned off, and an empty or cut-off answer fails, until its messages are passed over", async (t) => {
  let choice = { message: { content: "", reasoning: "Let me think" }, finish_reason: "length" };
  const { memory, requests, server, name, texts } = await setUp(t, (response) =>
    response.end(JSON.stringify({ choices: [choice] })),
  );
  /** Under another address it is not left alone. */
  const rename = async (path) => {
    await memory.configure({ summariser: { url: `http://127.0.0.1:${server.address().port}/${path}` } });
    await memory.idle();
  };
  await name();
  // Dated after each renaming, since nothing older is sent.
  const at = new Date(Date.now() + 3_600_000).toISOString();
  await memory.observe({ id: "chat", messages: longChat().messages.map((message) => ({ ...message, at })) });
  await memory.idle();
  assert.deepEqual(
    [requests[0].reasoning_effort, requests[0].chat_template_kwargs],
    ["none", { enable_thinking: false }],
  );
  for (const path of ["v2", "v3", "v4", "v5"]) await rename(path);
  assert.equal(requests.length, 3);

  const fails = (message) => assert.rejects(memory.summarise("chat"), { code: "summariser_failed", message });
  await fails(/empty/);
  choice = { message: { content: null }, finish_reason: "stop" };
  await fails(/empty/);
  choice = { message: { content: "- Greenhouse sensor reports every 40 seconds\n- The" }, finish_reason: "length" };
  await fails(/cut off/);
  assert.equal(await texts("pending"), "");
  choice = { message: { content: "None" }, finish_reason: "stop" };
  assert.deepEqual(await memory.summarise("chat"), []);
});
