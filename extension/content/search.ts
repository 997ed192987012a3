// The search that a shortcut opens, and what picking each kind of result does.

import { effect, signal } from "@preact/signals-core";
import type { Found } from "../../js/index.ts";
import { account } from "./account.ts";
import { say } from "./assets.ts";
import { insert, promptBox } from "./composer.ts";
import { ask } from "./engine.ts";
import { fault } from "./health.ts";
import { quoted } from "./markdown.ts";
import { visit } from "./visit.ts";
import { copy, fill } from "./writing.ts";

const MOST = { snippets: 4, memories: 5, messages: 4 };

export interface Result {
  type: "memory" | "excerpt" | "snippet";
  text: string;
  /** A snippet's name, or a chat's title. */
  name?: string;
  at?: string;
  pick(): unknown;
}

/** Undefined while the search is closed. */
export const query = signal<string | undefined>(undefined);
/** With the query that they answer. */
export const results = signal<{ query: string; list: Result[] } | undefined>(undefined);
export const highlighted = signal(0);

// Results that arrive late leave the highlight where the user has moved it.
query.subscribe(() => (highlighted.value = 0));

export function toggleSearch() {
  if (query.value === undefined && visit.value) query.value = "";
  else closeSearch();
}

export function closeSearch() {
  query.value = results.value = undefined;
  promptBox.value?.focus();
}

export function choose(result: Result) {
  closeSearch();
  result.pick();
}

const quote = (text: string) => (promptBox.value ? fill(`${quoted(text)}\n\n`) : copy(quoted(text)));

/** It joins the block, unless there is to be none or the chat has it already. Then it is quoted in the draft. */
async function pickMemory({ id, text, status }: Found) {
  if (status === "pending") visit.value?.offer.unconfirmed.add(id);
  if (!promptBox.value || !(await visit.value?.offer.pickIfWanted(id))) quote(text);
}

async function find(text: string, scope: string): Promise<Result[]> {
  const [snippets = [], memories = [], messages = [], recall] = await Promise.all([
    ask("snippets", { scope }),
    ask("search", text, { scope, limit: MOST.memories }),
    ask("search", text, { scope, limit: MOST.messages, in: "messages" }),
    fault.value ? ask("recall", text, { scope }) : undefined,
  ]);
  const words = text.toLowerCase().split(/\s+/);
  const named = snippets.filter(({ name, text }) => words.every((it) => `${name} ${text}`.toLowerCase().includes(it)));
  const list: Result[] = [];
  if (recall?.block) {
    list.push({ type: "memory", text: say("block", recall.items.length), pick: () => copy(`${recall.block}\n\n`) });
  }
  for (const { name, text } of named.slice(0, MOST.snippets)) {
    list.push({
      type: "snippet",
      name,
      text,
      pick: () => (promptBox.value ? insert(promptBox.value, text) : copy(text)),
    });
  }
  for (const found of memories)
    list.push({ type: "memory", text: found.text, at: found.at, pick: () => pickMemory(found) });
  for (const { text, passage = text, title, at, conversation } of messages) {
    // A note or a snippet is stored as a message too.
    const isListed = list.some((other) => other.text === text) || snippets.some(({ id }) => id === conversation);
    if (!isListed) list.push({ type: "excerpt", name: title, text: passage, at, pick: () => quote(passage) });
  }
  return list;
}

let searching = false;

// One search is out at a time, and then the newest.
effect(() => {
  // A held chat may still be given what the user picks by hand.
  const [text, scope] = [query.value, visit.value && (visit.value.scope.value ?? account.value)];
  if (text === undefined || !scope || results.value?.query === text || searching) return;
  searching = true;
  find(text, scope).then((list) => {
    searching = false;
    results.value = query.peek() === undefined ? undefined : { query: text, list };
  });
});
