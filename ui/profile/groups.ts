import type { Kind, Memory } from "../../js/index.ts";
import { optionsOf } from "../parts/fields.tsx";
import { groupNames } from "./words.ts";

type Group = keyof typeof groupNames;

const GROUPS: Partial<Record<Kind, Group>> = { constraint: "limits", preference: "tastes" };

/** A profile's lines under their headings, in the order given. */
export function grouped(memories: Memory[]) {
  const lines = Map.groupBy(memories, ({ kind }) => GROUPS[kind] ?? "person");
  return optionsOf(groupNames).flatMap(([key, name]) => {
    const memories = lines.get(key);
    return memories ? [{ key, name, memories }] : [];
  });
}
