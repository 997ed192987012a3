// A chat with Claude whose memory stays in this browser. The key is the user's own: an app for others needs a proxy.

import Anthropic from "@anthropic-ai/sdk";
import { claudeChat, open } from "aforesaid";

const [log, form, list, bar] = ["#log", "form", "ul", "progress"].map((selector) => document.querySelector(selector));
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const show = (className, textContent) => log.appendChild(element("p", { className, textContent }));

const memory = await open({
  store: "chat-example",
  onProgress: ({ bytes, totalBytes }) => {
    bar.value = bytes / totalBytes;
  },
});
memory.ready().then(() => bar.remove());

async function showMemories() {
  const rows = (await memory.list()).map(({ id, text }) => {
    const row = element("li", { textContent: `${text} ` });
    row.append(element("button", { textContent: "Forget", onclick: () => memory.forget({ memory: id }) }));
    return row;
  });
  list.replaceChildren(...rows);
}
memory.onChange(({ type }) => type === "records" && showMemories());
showMemories();

const chat = claudeChat(memory, { id: crypto.randomUUID() });
let history = [];

async function send({ text, apiKey, baseURL }) {
  const client = new Anthropic({ apiKey, baseURL: baseURL || undefined, dangerouslyAllowBrowser: true });
  const turn = await chat.prepare([...history, { role: "user", content: text }]);
  for (const item of turn.items) show("memory", `Sent with it: ${item.text}`);
  show("user", text);
  const answer = show("assistant", "");
  const reply = await client.messages
    .stream({
      model: "claude-sonnet-4-6",
      max_tokens: 2048,
      cache_control: { type: "ephemeral" },
      messages: turn.messages,
    })
    .on("text", (piece) => answer.append(piece))
    .finalMessage();
  history = [...turn.messages, { role: "assistant", content: reply.content }];
  await turn.observe(reply);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  event.submitter.disabled = true;
  try {
    await send(Object.fromEntries(new FormData(form)));
    form.elements.text.value = "";
  } catch (error) {
    show("error", error.message);
  }
  event.submitter.disabled = false;
});
form.querySelector("button").disabled = false;
