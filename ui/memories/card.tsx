import type { ComponentChildren } from "preact";
import type { Memory } from "../../js/index.ts";
import { About } from "../about.tsx";
import { doomed } from "../delayed.ts";
import { useLibrary } from "../host.ts";
import { type Source, sourceOf } from "../library.ts";
import { excerpt, Marked, type Ranges } from "../parts/marked.tsx";
import { language } from "../phrases.ts";
import { ScopeTag } from "../scope.tsx";
import { openMemory } from "../sheets.tsx";
import { useQuery } from "../tasks.ts";
import { common, statuses } from "../words.ts";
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
  /** The heading over it already says what state it is in. */
  bare?: boolean | undefined;
}

/** A memory's text, which opens it, over its small print. */
export function MemorySummary({ memory, source, ranges, bare }: Props) {
  return (
    <div class="summary" data-doomed={doomed.value.has(memory.id) || undefined}>
      <button type="button" class="opener said" onClick={() => openMemory(memory.id)}>
        <Marked {...excerpt(memory.text, LONGEST_SHOWN, ranges)} />
      </button>
      <SmallPrint memory={memory} source={source} bare={bare} />
    </div>
  );
}

export function SmallPrint({ memory, source, bare }: Props) {
  const { kind, at, why } = memory;
  // What Claude saves with a tool is stored as a note.
  const origin = source && { ...source, isClaudes: source.isClaudes || why === "saved" };
  return (
    <div class="small-print">
      {origin && <About kind={kind} at={at} source={origin} language={language.value} />}
      {why === "agreed" && <span class="tag">{words.agreed}</span>}
      {why === "proposed" && origin && !origin.isClaudes && <span class="tag">{words.summarised}</span>}
      {doomed.value.has(memory.id) && <span class="tag warning">{common.forgetting}</span>}
      {!bare && <State memory={memory} />}
      {memory.pinned && <span class="tag accent">{words.pinned}</span>}
      <ScopeTag scope={memory.scope} />
    </div>
  );
}

function State({ memory: { status, why, toVerify, tier } }: { memory: Memory }) {
  const isSetAside = status === "archived" && why === "setAside";
  return (
    <>
      {status !== "active" && <span class="tag">{isSetAside ? words.setAside : statuses[status]}</span>}
      {toVerify && <span class="tag warning">{words.toVerify}</span>}
      {tier === "core" && <span class="tag accent">{words.core}</span>}
    </>
  );
}
