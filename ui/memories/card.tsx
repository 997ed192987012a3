import type { ComponentChildren } from "preact";
import type { Memory } from "../../js/index.ts";
import { About } from "../about.tsx";
import { doomed } from "../delayed.ts";
import { useLibrary } from "../host.ts";
import { type Source, sourceOf } from "../library.ts";
import { excerpt, Marked, type Ranges } from "../parts/marked.tsx";
import { language } from "../phrases.ts";
import { ScopeTag } from "../scope.tsx";
import { useQuery } from "../tasks.ts";
import { common, statuses } from "../words.ts";
import { openMemory } from "./sheet.tsx";
import { words } from "./words.ts";

const LONGEST_SHOWN = 320;

export const chatOf = (memory: Memory) => memory.evidence.at(-1)?.conversation;

/** A row of a short list, with the caller's buttons. */
export function MemoryCard({ memory, children }: { memory: Memory; children?: ComponentChildren }) {
  return (
    <li>
      <MemorySummary memory={memory} source={useSource(memory)} />
      {children && <div class="row">{children}</div>}
    </li>
  );
}

export function useSource(memory: Memory) {
  const library = useLibrary();
  return useQuery(() => sourceOf(library, chatOf(memory)), [chatOf(memory)]).answer;
}

interface Props {
  memory: Memory;
  source: Source | undefined;
  ranges?: Ranges | undefined;
  /** The question over it already says what it waits for. */
  underReview?: boolean | undefined;
}

/** A memory's text, which opens it, over its small print. */
export function MemorySummary({ memory, source, ranges, underReview }: Props) {
  return (
    <div class="summary" data-doomed={doomed.value.has(memory.id) || undefined}>
      <button type="button" class="opener said" onClick={() => openMemory(memory.id)}>
        <Marked {...excerpt(memory.text, LONGEST_SHOWN, ranges)} />
      </button>
      <SmallPrint memory={memory} source={source} underReview={underReview} />
    </div>
  );
}

export function SmallPrint({ memory, source, underReview }: Props) {
  return (
    <div class="small-print">
      {source && <About kind={memory.kind} at={memory.at} source={source} language={language.value} />}
      {doomed.value.has(memory.id) && <span class="tag warning">{common.forgetting}</span>}
      {!underReview && memory.status !== "active" && <span class="tag">{statuses[memory.status]}</span>}
      {!underReview && memory.toVerify && <span class="tag warning">{words.toVerify}</span>}
      {memory.tier === "core" && <span class="tag accent">{words.core}</span>}
      {memory.pinned && <span class="tag accent">{words.pinned}</span>}
      <ScopeTag scope={memory.scope} />
    </div>
  );
}
