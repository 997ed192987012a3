import type { Checkup, Forgotten, Found, ImportReport, Memory } from "../public.ts";

const EXCERPT_CHARACTERS = 300;
const SKIPPED_SHOWN = 20;
const REVIEW_REASONS = {
  conflict: "These may disagree",
  coreCandidate: "Said often, so perhaps worth making core",
  toVerify: "Is this still true?",
  duplicate: "These look alike",
};

/** Stored text must not be able to drive the terminal. */
export const printable = (text: string) => text.replace(/(?![\n\t])\p{Cc}/gu, "\u{fffd}");

const oneLine = (text: string) => text.replace(/\s+/g, " ");
const day = (at: string | null | undefined) => at?.slice(0, 10) ?? "undated   ";
const counted = (count: number, one: string, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export function memory({ id, at, kind, tier, scope, toVerify, text }: Memory): string {
  const labels = [kind, tier !== "reference" && tier, scope !== "default" && scope, toVerify && "to verify"];
  return `${id}  ${day(at)}  [${labels.filter(Boolean).join(", ")}] ${oneLine(text)}`;
}

export const memories = (list: Memory[]) => list.map(memory).join("\n");

export function found(results: Found[]): string {
  const entry = ({ id, at, conversation, role, status, passage, text }: Found) => {
    const characters = [...oneLine(passage ?? text)];
    const excerpt =
      characters.slice(0, EXCERPT_CHARACTERS).join("") + (characters.length > EXCERPT_CHARACTERS ? "…" : "");
    return `${day(at)}  ${role ? `${role} in chat ${conversation}` : `${status} memory ${id}`}\n  ${excerpt}`;
  };
  return results.map(entry).join("\n");
}

export function importReport({ conversations, messages, unchanged, skipped }: ImportReport): string {
  const lines = [`Imported ${counted(messages, "new message")} in ${counted(conversations, "chat")}.`];
  if (unchanged > 0) lines.push(`${counted(unchanged, "chat")} had nothing new.`);
  lines.push(...skipped.slice(0, SKIPPED_SHOWN).map(({ name, reason }) => `Skipped ${name}: ${reason}`));
  if (skipped.length > SKIPPED_SHOWN) lines.push(`Skipped ${skipped.length - SKIPPED_SHOWN} more.`);
  return lines.join("\n");
}

export function forgotten({ memories, sentTo, lookalikes }: Forgotten): string {
  const lines = [`Forgotten, with ${counted(memories, "memory", "memories")}.`];
  if (sentTo.length > 0) lines.push(`Blocks already sent stay in these chats: ${sentTo.join(", ")}`);
  if (lookalikes.length > 0) lines.push("This stored text still looks like it:", found(lookalikes));
  return lines.join("\n");
}

export function checkup({ demoted, expired, review }: Checkup): string {
  const section = (heading: string, list: Memory[]) => (list.length > 0 ? [`${heading}\n${memories(list)}`] : []);
  const sections = [
    ...section("Stale, so no longer recalled", demoted),
    ...section("Past their date, so archived", expired),
    ...review.items.flatMap((item) => section(REVIEW_REASONS[item.reason], item.memories)),
    ...(review.waiting > 0 ? [`${review.waiting} more wait for a later check.`] : []),
  ];
  return sections.join("\n\n") || "Nothing needs a look.";
}
