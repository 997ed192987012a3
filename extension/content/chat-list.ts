import { computed, signal } from "@preact/signals-core";
import { type ChatList, changeList, preferences } from "../preferences.ts";
import type { Route } from "./route.ts";

const NONE: string[] = [];

/** The lists of this tab's chats that have no id yet, by their Project. */
const newChatLists = signal<Record<string, string[] | undefined>>({});

export type KeptList = ReturnType<typeof keptList>;

/** One of a chat's lists, which outlasts the stay in that chat. */
export function keptList(list: ChatList, { conversation, project }: Route) {
  const key = `${list} ${project}`;
  const items = computed(
    () => (conversation ? preferences.value?.[list][conversation] : newChatLists.value[key]) ?? NONE,
  );
  const change = (edit: (before: string[]) => string[]) => {
    if (conversation) changeList(list, conversation, edit);
    else newChatLists.value = { ...newChatLists.peek(), [key]: edit(items.peek()) };
  };
  return {
    get value() {
      return items.value;
    },
    add(added: string[]) {
      const known = new Set(items.peek());
      if (!added.every((item) => known.has(item))) change((before) => [...before, ...added]);
    },
    remove(removed: string[]) {
      if (items.peek().some((item) => removed.includes(item))) {
        change((before) => before.filter((item) => !removed.includes(item)));
      }
    },
  };
}
