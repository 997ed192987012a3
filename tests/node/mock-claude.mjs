import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * The Messages API on loopback. It answers with `replies` in turn, and then with the text that it was last sent.
 * `replies` may also be a function of the request's body.
 * Each entry of `requests` has the body, and how many of the blocks cached by the request before it were read again.
 */
export async function mockClaude(replies = []) {
  const requests = [];
  let cached = [];
  const server = createServer(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "*");
    if (request.method === "OPTIONS") return response.end();
    if (request.method !== "POST" || !request.url.split("?")[0].endsWith("/v1/messages"))
      return response.writeHead(404).end();
    const body = await json(request);
    const blocks = prefixOf(body);
    const hit = cached.every((block, index) => block === blocks[index]);
    requests.push({ body, cached: cached.length, read: hit ? cached.length : 0 });
    cached = blocks;

    const heard = blocksOf(body.messages.at(-1).content).map(({ text }) => text);
    const content = blocksOf(
      (Array.isArray(replies) ? replies.shift() : replies(body)) ?? `I was sent: ${heard.join("\n")}`,
    );
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${requests.length}`, type: "message", role: "assistant", model: body.model, usage };
    const stop_reason = content.at(-1).type === "tool_use" ? "tool_use" : "end_turn";
    if (!body.stream) {
      response.writeHead(200, { "content-type": "application/json" });
      return response.end(JSON.stringify({ ...message, content, stop_reason }));
    }
    const [{ text, input, ...block }] = content;
    const [content_block, delta] = input
      ? [
          { ...block, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { ...block, text: "" },
          { type: "text_delta", text },
        ];
    const events = [
      { type: "message_start", message: { ...message, content: [] } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "none" },
    close: () => server.close().closeAllConnections(),
  };
}

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

/** A cache entry is an exact prefix of the tools, the system prompt and the messages, in that order. */
function prefixOf({ tools = [], system = [], messages }) {
  const said = messages.flatMap(({ role, content }) => blocksOf(content).map((block) => ({ role, ...block })));
  return [...tools, ...blocksOf(system), ...said].map(({ cache_control, ...block }) => JSON.stringify(block));
}
