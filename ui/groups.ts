import type { SourcedItem } from "./library.ts";

/** Each chat's lines, in the order of its first. Every note is a chat of its own, so the notes share one group. */
export function byChat(items: SourcedItem[]) {
  const groups = Map.groupBy(items, ({ source, conversation }) => (source.isNote ? "" : conversation));
  return [...groups] as [key: string, lines: [SourcedItem, ...SourcedItem[]]][];
}
