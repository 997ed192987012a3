import type { ImportReport } from "../../js/index.ts";
import { figure } from "../words.ts";
import { skipReasons, words } from "./words.ts";

/** What an import added, and what it left out and why. */
export function Report({ title, report }: { title?: string; report: ImportReport }) {
  const { conversations, messages, unchanged, notes, pending, contradictions, unfiled, skipped } = report;
  const isNew = conversations + messages + notes + pending > 0;
  const lines = [
    !isNew && words.nothingNew,
    conversations + messages > 0 && words.newChats(conversations, messages),
    notes > 0 && words.newNotes(notes),
    pending > 0 && words.newPending(pending),
    contradictions > 0 && words.contradictions(contradictions),
    isNew && unchanged > 0 && words.unchanged(unchanged),
  ];
  const total = (lines: typeof skipped) => lines.reduce((sum, { count }) => sum + count, 0);
  return (
    <div class="notice stack report">
      {title && <b>{title}</b>}
      <p>{lines.filter(Boolean).join(" ")}</p>
      {unfiled > 0 && <p class="hint">{words.unfiled}</p>}
      {skipped.length > 0 && (
        // A whole file that was lost should not need a click to be noticed.
        <details open={skipped.some(({ code }) => code === "unreadable" || code === "limit")}>
          <summary>{words.skipped(total(skipped))}</summary>
          <dl class="facts">
            {[...Map.groupBy(skipped, ({ code }) => code)].map(([code, lines]) => (
              <div key={code}>
                <dt>
                  {skipReasons[code]} ({figure(total(lines))})
                </dt>
                {lines.map(({ name, reason }) => (
                  <dd key={name + reason}>
                    {name}: <span lang="en">{reason}</span>
                  </dd>
                ))}
              </div>
            ))}
          </dl>
        </details>
      )}
      {isNew && <a href={pending > 0 ? "#review" : "#memories"}>{pending > 0 ? words.review : words.seeMemories}</a>}
    </div>
  );
}
