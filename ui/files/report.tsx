import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { ImportReport, Preview, Skipped } from "../../js/index.ts";
import { causeOf, FILE_FAULTS } from "../causes.ts";
import { useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { language } from "../phrases.ts";
import { useAction } from "../tasks.ts";
import { figure } from "../words.ts";
import { skipReasons, words } from "./words.ts";

interface Props {
  title?: string | undefined;
  report: ImportReport;
  /** The user says that they wrote what is previewed. */
  onClaim?: () => void;
  /** What else the user is asked. */
  children?: ComponentChildren;
}

/** What an import added, and what it left out and why. */
export function Report({ title, report, onClaim, children }: Props) {
  const library = useLibrary();
  const undone = useSignal<string | undefined>(undefined);
  const { start, busy, failure } = useAction();
  const { id, previews, conversations, messages, unchanged, notes, memories, pending, unfiled, skipped } = report;
  if (id && undone.value === id) return <p class="notice">{words.undone}</p>;
  async function undo() {
    await library.undoImport(id);
    undone.value = id;
  }
  const isNew = conversations + messages + notes + memories + pending > 0;
  const lines = [
    !isNew && previews.length + report.bars.length === 0 && words.nothingNew,
    conversations + messages > 0 && words.newChats(conversations, messages),
    memories > 0 && words.restored(memories),
    notes > 0 && words.newNotes(notes),
    pending > 0 && words.newPending(pending),
    isNew && unchanged > 0 && words.unchanged(unchanged),
  ];
  const total = (lines: typeof skipped) => lines.reduce((sum, { count }) => sum + count, 0);
  return (
    <div class="notice stack report">
      {title && <b>{title}</b>}
      <p>{lines.filter(Boolean).join(" ")}</p>
      {unfiled > 0 && <p class="hint">{words.unfiled}</p>}
      {previews.map((preview) => (
        <Previewed key={preview.name} {...preview} />
      ))}
      {previews.length > 0 && onClaim && (
        <button type="button" onClick={onClaim}>
          {words.claim}
        </button>
      )}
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
                {lines.map((line) => (
                  <SkippedLine key={line.name + line.reason} {...line} />
                ))}
              </div>
            ))}
          </dl>
        </details>
      )}
      {children}
      {isNew && <a href={pending > 0 ? "#review" : "#memories"}>{pending > 0 ? words.review : words.seeMemories}</a>}
      {id && (
        <button type="button" aria-disabled={busy} onClick={() => start(undo)}>
          {words.undo}
        </button>
      )}
      <Alert failure={failure} />
    </div>
  );
}

/** The engine's reasons are in English. Of what was skipped within a file, the heading says enough in Chinese. */
function SkippedLine({ name, code, reason }: Skipped) {
  const cause = language.value === "en" ? reason : causeOf(FILE_FAULTS[code]);
  return cause ? (
    <dd>
      {name}: {cause}
    </dd>
  ) : null;
}

function Previewed({ name, lines, count }: Preview) {
  return (
    <div>
      {name && <b>{name}</b>}
      <p>{words.previewed(count)}</p>
      <blockquote class="said">{[...lines, ...(count > lines.length ? ["…"] : [])].join("\n")}</blockquote>
    </div>
  );
}
