import type { Checkup, Forgotten, Found, ImportReport, Memory, Mention, Settings, Verified } from "../public.ts";

const EXCERPT_CHARACTERS = 300;
const SKIPPED_SHOWN = 20;
const REVIEW_REASONS = {
  conflict: "These may disagree",
  coreCandidate: "Said often, so perhaps worth making core",
  toVerify: "Is this still true?",
  duplicate: "These look alike",
};

/** Controls, line separators and direction overrides. */
const ACTIVE = /(?![\n\t])[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Stored text must not be able to drive the terminal. */
export const printable = (text: string) => text.replace(ACTIVE, "\u{fffd}");

/** The same for JSON, which loses nothing by it. */
export const printableJson = (json: string) =>
  json.replace(ACTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const oneLine = (text: string) => text.replace(/\s+/g, " ");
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
    return `${day(at)}  ${role ? `${role} in chat ${oneLine(conversation ?? "")}` : `${status} memory ${id}`}\n  ${excerpt}`;
  };
  return results.map(entry).join("\n");
}

export function importReport(report: ImportReport): string {
  const { conversations, messages, notes, pending, unchanged, projects, previews, skipped } = report;
  const lines = [
    (messages > 0 || notes + pending + previews.length === 0) &&
      `Imported ${counted(messages, "new message")} in ${counted(conversations, "chat")}.`,
    notes > 0 && `Imported ${counted(notes, "note")}.`,
    pending > 0 && `${counted(pending, "memory waits", "memories wait")} for you: aforesaid list --status pending`,
    unchanged > 0 && `${unchanged} had nothing new.`,
    ...projects.map(({ scope, name }) => `The Project ${oneLine(name)} has the scope ${scope}.`),
    ...previews.flatMap(({ name, lines, count }) => [
      `Not stored, since somebody else may have written it: ${oneLine(name)}, with ${counted(count, "note")}`,
      ...lines.map((line) => `  ${oneLine(line)}`),
    ]),
    previews.length > 0 && "If you wrote it, import it again with --mine.",
    ...skipped
      .slice(0, SKIPPED_SHOWN)
      .map(({ name, reason, count }) => oneLine(`Skipped ${name}${count > 1 ? ` (${count})` : ""}: ${reason}`)),
    skipped.length > SKIPPED_SHOWN && `Skipped ${skipped.length - SKIPPED_SHOWN} more.`,
    report.bars.length > 0 && "To bring in what you forgot as well, import again with --forgotten.",
    report.retention &&
      `That store dropped old text. To do so here too: aforesaid settings retention=${report.retention}`,
  ];
  return lines.filter(Boolean).join("\n");
}

export const importUndone = ({ removed }: { removed: number }) =>
  `Took out ${counted(removed, "message or note", "messages and notes")}.`;

export function forgotten({ memories, sentTo, lookalikes }: Forgotten): string {
  const lines = [`Forgotten, with ${counted(memories, "memory", "memories")}.`];
  if (sentTo.length > 0) lines.push(`Blocks already sent stay in these chats: ${oneLine(sentTo.join(", "))}`);
  if (lookalikes.length > 0) {
    lines.push("This stored text still mentions it, and is not sent:", found(lookalikes));
    lines.push("To settle that: aforesaid mentions --erase, or aforesaid mentions --keep");
  }
  return lines.join("\n");
}

export function checkup({ verified, demoted = [], expired = [], review }: Partial<Checkup> & { verified: Verified }) {
  const section = (heading: string, list: Memory[]) => (list.length > 0 ? [`${heading}\n${memories(list)}`] : []);
  const { rebuilt, damaged } = verified;
  const damage = damaged.slice(0, SKIPPED_SHOWN).map(({ key, cause }) => `${key}: ${cause}`);
  const remedy = review
    ? "They were removed. Import a backup to bring them back."
    : "Nothing was changed. Copy the store's folder, run `aforesaid check --discard`, then import a backup.";
  const sections = [
    ...(rebuilt.length > 0 ? [`Rebuilt ${counted(rebuilt.length, "derived record")}. Nothing was lost.`] : []),
    ...(damage.length > 0
      ? [[`${counted(damaged.length, "record")} cannot be read.`, ...damage, remedy].join("\n")]
      : []),
    ...section("Stale, so no longer recalled", demoted),
    ...section("Past their date, so archived", expired),
    ...(review?.items ?? []).flatMap((item) => section(REVIEW_REASONS[item.reason], item.memories)),
    ...(review?.waiting ? [`${review.waiting} more wait for a later check.`] : []),
  ];
  return sections.join("\n\n") || "Nothing needs a look.";
}

/** In the form that `aforesaid settings` takes. */
export function settings(all: Settings): string {
  const value = (setting: unknown) => (typeof setting === "string" ? setting : JSON.stringify(setting));
  const lines = ([name, setting]: [string, unknown]) =>
    setting && typeof setting === "object"
      ? Object.entries(setting).map(([field, own]) => `${name}.${field}=${value(own)}`)
      : [`${name}=${setting == null ? "" : value(setting)}`];
  return Object.entries(all).flatMap(lines).join("\n");
}

export function mentions(all: Mention[], verdict?: "Erased" | "Kept"): string {
  if (verdict) return `${verdict} ${counted(all.length, "mention")}.`;
  const lines = all.map(({ title, conversation, text }) => oneLine(`${title ?? conversation}: ${text}`));
  return lines.join("\n") || "Nothing mentions what you forgot.";
}
