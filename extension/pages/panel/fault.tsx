import { Notice } from "../../../ui/parts/notice.tsx";
import { useQuery } from "../../../ui/tasks.ts";
import { askTab, type Fault } from "../../content/commands.ts";
import { Diagnostic } from "../diagnostic.tsx";
import { faults, words } from "./words.ts";

/** What the adapter has lost sight of, how to do without it, and what to put in a bug report. */
export function FaultNotice({ tab, fault }: { tab: number; fault: Fault }) {
  const { answer: diagnostic = "" } = useQuery(() => askTab(tab, "diagnostic"), [tab, fault]);

  return (
    <Notice warning>
      <p>{faults[fault]}</p>
      <a href="#prompt">{fault === "editor" ? words.byHand : words.pasteChat}</a>
      <Diagnostic text={diagnostic} />
    </Notice>
  );
}
