// Memory for a chat held through Claude's Messages API. The types are the part of the SDK's that is read here.

import type { Aforesaid } from "./api.ts";
import { AforesaidError, check } from "./errors.ts";
import type { ChatMessage, RecallItem } from "./wasm/aforesaid.js";

interface Block {
  type: string;
}

interface TextBlock {
  type: "text";
  text: string;
}

export interface ApiMessage {
  role: "user" | "assistant" | "system";
  content?: string | readonly Block[];
}

/** Each is a block of memories, or "". */
export interface Parts {
  /** Core memories about the user and the work. */
  profile: string;
  /** Core memories on how to answer. */
  preferences: string;
  /** What helps this prompt. */
  recall: string;
}

export interface Turn<Message extends ApiMessage> {
  /** To send. What earlier turns were given is still in place, so a cached prefix stays valid. */
  messages: (
    | Message
    | { role: "user"; content: (TextBlock | Exclude<Message["content"], string | undefined>[number])[] }
  )[];
  /** What this turn's prompt was given. */
  parts: Parts;
  items: RecallItem[];
  /** Why there are no memories, if recall failed. The messages can be sent all the same. */
  error?: AforesaidError;
  /** Stores the turn's prompts and the reply's text, in place of any that the history no longer has. */
  observe(reply: Pick<ApiMessage, "content">): Promise<void>;
}

export interface ClaudeChat {
  /** Puts memories before the newest prompt. `history` is left as it is. */
  prepare<Message extends ApiMessage>(history: readonly Message[]): Promise<Turn<Message>>;
}

type Given = Pick<Turn<ApiMessage>, "parts" | "items" | "error">;

const NOTHING: Given = { parts: { profile: "", preferences: "", recall: "" }, items: [] };
const BLOCK_START = /^\[(Known memories|已知记忆|已知記憶)\] /;
const EXCERPT = /^- [^[]*\[(excerpt|摘录|摘錄)\]/;
const RECENT_TURNS = 2;

/** One chat's memory: `docs/messages-api.md` has the whole loop. */
export function claudeChat(memory: Aforesaid, chat: { id: string; title?: string; scope?: string }): ClaudeChat {
  const { id, title, scope, ...unknown } = Object(chat) as typeof chat;
  check(typeof id === "string" && id !== "", "claudeChat: expected a chat with an id");
  check(Object.keys(unknown).length === 0, `claudeChat: unknown option ${Object.keys(unknown)}`);
  /** By position, for a caller whose history holds only what was said. */
  const earlier = new Map<number, { prompt: string; given: Given }>();
  const givenTo = (message: ApiMessage, position: number) => {
    const known = earlier.get(position);
    return isPrompt(message) && known?.prompt === wordsOf(message) ? known.given : undefined;
  };

  /** `history` is the caller's, up to the prompt, and `messages` the same with the earlier parts put back. */
  async function recall(history: ApiMessage[], messages: ApiMessage[]): Promise<Given> {
    const blocks = messages.flatMap(memoriesIn);
    const said = messages.map(wordsOf).filter(Boolean);
    const prompt = said.pop();
    const lines = blocks.flatMap((block) => block.split("\n").slice(1, -1));
    const [sent, stored] = await Promise.all([memory.sent(id), memory.conversation(id)]);
    const observed = stored ? (await memory.messages(id, { limit: 0 })).total : 0;
    const isUncut = said.length >= observed;
    const keepsBlocks =
      history.some((message) => memoriesIn(message).length > 0) ||
      history.slice(0, -1).every((message, position) => !isPrompt(message) || givenTo(message, position));
    // An excerpt's line also counts for each note that it quotes, so a count of lines can fall short with none lost.
    const hasAll = lines.length >= sent || (isUncut && keepsBlocks && lines.some((line) => EXCERPT.test(line)));
    // The engine repeats nothing in the blocks before the prompt, nor anything that it knows the chat was sent.
    // A history that has lost some of the latter needs it again. Blocks that the engine has seen stay out, since it
    // takes a prompt with a block for a brief, which gets no summaries.
    const unseen = hasAll && sent > 0 && said.length === observed ? [] : blocks;
    const { block, items } = await memory.recall([...unseen, prompt].join("\n\n"), {
      scope: scope ?? stored?.scope,
      conversation: hasAll ? id : undefined,
      // Claude can read what the history still holds.
      excludeConversations: isUncut ? [id] : [],
      recent: said.slice(-RECENT_TURNS),
    });
    return { parts: partsOf(block, items), items };
  }

  return {
    async prepare<Message extends ApiMessage>(history: readonly Message[]) {
      check(Array.isArray(history) && history.every(isMessage), "prepare: expected an array of { role, content }");
      const messages = history.map((message, position) => withParts(message, givenTo(message, position)));
      const position = history.findLastIndex(({ role }) => role === "user");
      const newest = history[position];
      // After a tool's result the turn goes on, with the memories that its prompt has.
      const prompt = newest && isPrompt(newest) ? newest : undefined;
      let given = prompt && givenTo(prompt, position);
      if (prompt && !given && memoriesIn(prompt).length === 0) {
        given = await recall(history.slice(0, position + 1), messages.slice(0, position + 1)).catch(withoutMemories);
        earlier.set(position, { prompt: wordsOf(prompt), given });
        messages[position] = withParts(prompt, given);
      }
      const upToNow = messages.slice(0, position + 1);
      const said = upToNow.flatMap(saidIn);
      const newFrom = upToNow
        .slice(0, upToNow.findLastIndex(({ role }) => role === "assistant") + 1)
        .flatMap(saidIn).length;
      return {
        ...(given ?? NOTHING),
        messages: messages as Turn<Message>["messages"],
        async observe(reply) {
          check(hasContent(reply), "observe: expected a message with content");
          await memory.observe({ id, title, scope, messages: [...said, replyOf(reply)], newFrom });
        },
      };
    },
  };
}

/** A message as `observe` takes it. A prompt's blocks tell the engine what was used. */
function saidIn(message: ApiMessage): ChatMessage[] {
  if (message.role === "assistant") return [replyOf(message)];
  return isPrompt(message) ? [{ role: "user", text: textsOf(message).join("\n\n") }] : [];
}

/** Citations cut a reply into blocks in mid-sentence. */
const replyOf = (message: Content): ChatMessage => ({ role: "assistant", text: textsOf(message).join("") });

function withoutMemories(failure: unknown): Given {
  const error = AforesaidError.from(failure);
  if (error.code === "invalid_argument") throw error;
  return { ...NOTHING, error };
}

/** A block has a first line, one line for each item, and a last line. */
function partsOf(block: string, items: RecallItem[]): Parts {
  const [start, ...lines] = block.split("\n");
  const end = lines.pop();
  const names = items.map(({ tier, kind, reason }): keyof Parts => {
    if (tier !== "core" || reason === "warning" || reason === "correction") return "recall";
    return kind === "preference" ? "preferences" : "profile";
  });
  const part = (name: keyof Parts) =>
    names.includes(name) ? [start, ...lines.filter((_, index) => names[index] === name), end].join("\n") : "";
  return { profile: part("profile"), preferences: part("preferences"), recall: part("recall") };
}

/** They go first, so that a cache breakpoint on the prompt covers them. */
function withParts(message: ApiMessage, given: Given | undefined): ApiMessage {
  const parts = Object.values(given?.parts ?? {}).filter(Boolean);
  if (parts.length === 0 || memoriesIn(message).length > 0) return message;
  return { ...message, content: [...parts.map(textBlock), ...blocksOf(message)] };
}

type Content = Pick<ApiMessage, "content">;

const textBlock = (text: string): TextBlock => ({ type: "text", text });
const isText = (block: Block): block is TextBlock => block.type === "text";
const blocksOf = ({ content = [] }: Content) => (typeof content === "string" ? [textBlock(content)] : content);

/** Documents, tools' results and thinking are nobody's own words. */
function textsOf(message: Content): string[] {
  return blocksOf(message).flatMap((block) => (isText(block) ? block.text : []));
}

function memoriesIn(message: ApiMessage): string[] {
  return message.role === "user" ? textsOf(message).filter((text) => BLOCK_START.test(text)) : [];
}

function wordsOf(message: ApiMessage): string {
  return textsOf(message)
    .filter((text) => !BLOCK_START.test(text))
    .join("\n\n");
}

function isPrompt(message: ApiMessage): boolean {
  const answersTool = blocksOf(message).some(({ type }) => type === "tool_result");
  return message.role === "user" && !answersTool && wordsOf(message) !== "";
}

function hasContent(message: Content): boolean {
  const { content } = Object(message);
  const isBlock = (block: Block) =>
    typeof block?.type === "string" && (!isText(block) || typeof block.text === "string");
  return typeof content === "string" || (Array.isArray(content) && content.every(isBlock));
}

const isMessage = (message: ApiMessage) => message?.role === "system" || (hasContent(message) && "role" in message);
