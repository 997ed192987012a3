import { Notice } from "../../../ui/parts/notice.tsx";
import { attempt, toast } from "../../../ui/parts/toast.tsx";
import { useQuery } from "../../../ui/tasks.ts";
import { askTab, type Fault } from "../../content/commands.ts";
import { faults, words } from "./words.ts";

/** What the adapter has lost sight of, how to do without it, and what to put in a bug report. */
export function FaultNotice({ tab, fault }: { tab: number; fault: Fault }) {
  const { answer: diagnostic = "" } = useQuery(() => askTab(tab, "diagnostic"), [tab, fault]);

  async function copy() {
    await navigator.clipboard.writeText(diagnostic);
    toast(words.copied);
  }

  return (
    <Notice warning>
      <p>{faults[fault]}</p>
      <a href="#prompt">{fault === "editor" ? words.byHand : words.pasteChat}</a>
      <details>
        <summary>{words.diagnostic}</summary>
        <div class="stack">
          <p class="hint">{words.diagnosticHint}</p>
          <textarea readOnly rows={6} lang="en" aria-label={words.diagnostic} value={diagnostic} />
          <button type="button" onClick={() => attempt(copy)}>
            {words.copy}
          </button>
        </div>
      </details>
    </Notice>
  );
}
