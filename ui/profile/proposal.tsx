import { useSignal } from "@preact/signals";
import type { Memory } from "../../js/index.ts";
import { doomed } from "../delayed.ts";
import { useLibrary } from "../host.ts";
import { MemorySummary, useSource } from "../memories/card.tsx";
import { changesTo } from "../memories/changes.ts";
import { rewordMemory } from "../memories/writing.tsx";
import { Alert } from "../parts/alert.tsx";
import { Section } from "../parts/section.tsx";
import { type Selection, Tick, useSelection } from "../parts/selection.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction, useQuery } from "../tasks.ts";
import { common } from "../words.ts";
import { grouped } from "./groups.ts";
import { heed } from "./offer.ts";
import { words } from "./words.ts";

/** Under each heading. A profile is meant to be short. */
const SHOWN_AT_FIRST = 4;
const SHOWN_MORE = 10;
const MOST_CONSIDERED = 1000;

/** What could go in a scope's profile, the most often said first. What is in dispute is Review's to settle. */
export function useSuggestions(scope: string) {
  const library = useLibrary();
  const { answer = [] } = useQuery(
    () => library.list({ scope, aboutMe: true, tier: "reference", limit: MOST_CONSIDERED }),
    [scope],
  );
  return answer
    .filter(({ id, suggestsCore, against }) => suggestsCore && against.length === 0 && !doomed.value.has(id))
    .sort((one, other) => other.evidence.length - one.evidence.length);
}

/** Lines to tick and edit. None is ticked for the user. */
export function Proposal({ scope, suggestions }: { scope: string; suggestions: Memory[] }) {
  const changes = changesTo(useLibrary());
  const selection = useSelection<Memory>([scope]);
  const lengths = useSignal<Record<string, number>>({});
  const { start, busy, failure } = useAction();
  if (suggestions.length === 0) return null;

  const groups = grouped(suggestions).map(({ key, name, memories }) => {
    const length = lengths.value[key] ?? SHOWN_AT_FIRST;
    const shown = memories.filter((memory, place) => place < length || selection.has(memory));
    const showMore = () => (lengths.value = { ...lengths.value, [key]: length + SHOWN_MORE });
    return { key, name, shown, showMore, more: Math.min(SHOWN_MORE, memories.length - shown.length) };
  });
  const shown = groups.flatMap(({ shown }) => shown);

  async function accept() {
    const ticked = shown.filter(selection.has);
    if (ticked.length === 0) return toast(words.tickFirst);
    await changes.makeCore(ticked, words.didAccept(ticked.length));
    selection.clear();
    heed();
  }

  const decline = () => changes.leaveOutOfCore(shown, words.didDecline).then(heed);

  return (
    <Section title={words.proposal} hint={words.proposalHint}>
      {groups.map(({ key, name, shown, more, showMore }) => (
        <div key={key} class="profile-group">
          <h3>{name}</h3>
          <ul class="rows">
            {shown.map((memory) => (
              <Line key={memory.id} memory={memory} selection={selection} />
            ))}
          </ul>
          {more > 0 && (
            <button type="button" class="link" onClick={showMore}>
              {words.more(more)}
            </button>
          )}
        </div>
      ))}
      <Alert failure={failure} />
      <div class="row">
        <button type="button" class="primary" aria-disabled={busy} onClick={() => start(accept)}>
          {words.accept}
        </button>
        <button type="button" class="quiet" onClick={() => start(decline)}>
          {words.decline}
        </button>
      </div>
    </Section>
  );
}

function Line({ memory, selection }: { memory: Memory; selection: Selection<Memory> }) {
  return (
    <li>
      <Tick selection={selection} row={memory} name={memory.text} />
      <MemorySummary memory={memory} source={useSource(memory)} bare />
      <button type="button" class="quiet" onClick={() => rewordMemory(memory)}>
        {common.edit}
      </button>
    </li>
  );
}
