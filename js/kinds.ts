import type { Kind } from "./public.ts";

export const KINDS = [
  "decision",
  "constraint",
  "preference",
  "fact",
  "progress",
  "todo",
  "option",
] as const satisfies Kind[];
