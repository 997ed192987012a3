// Compiled against the installed package and the official SDK, and never run.

import Anthropic from "@anthropic-ai/sdk";
import { type Aforesaid, AforesaidError, type Change, claudeChat, type Memory, open } from "aforesaid";

const memory: Aforesaid = await open({ onProgress: ({ bytes, totalBytes }) => console.log(bytes / totalBytes) });
const listed: Memory[] = await memory.list({ kind: "decision" });
const stop: () => void = memory.onChange(({ type }: Change) => console.log(type, listed));
stop();
// @ts-expect-error: no such kind
await memory.remember("Hi", { kind: "wish" }).catch((error) => error instanceof AforesaidError && error.code);

const client = new Anthropic();
const request = { model: "any", max_tokens: 1 };
const chat = claudeChat(memory, { id: "c" });

let history: Anthropic.MessageParam[] = [{ role: "user", content: "Hi" }];
const turn = await chat.prepare(history);
const reply = await client.messages.create({ ...request, messages: turn.messages });
await turn.observe(reply);
await turn.observe(await client.messages.stream({ ...request, messages: turn.messages }).finalMessage());
history = [...turn.messages, { role: "assistant", content: reply.content }];

const inline = await chat.prepare([{ role: "user", content: "Hi" }]);
await client.messages.create({ ...request, messages: inline.messages });
const longer = await chat.prepare([...history, { role: "user", content: "Hi" }]);
await client.messages.create({ ...request, messages: longer.messages });

const betaHistory: Anthropic.Beta.BetaMessageParam[] = [];
const beta = await chat.prepare(betaHistory);
await beta.observe(await client.beta.messages.create({ ...request, messages: beta.messages }));

// @ts-expect-error: a request is not a history
await chat.prepare({ ...request, messages: history });
