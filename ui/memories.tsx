import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Forgotten, Status } from "../js/index.ts";
import { Aftermath } from "./aftermath.tsx";
import { Backlog } from "./backlog.tsx";
import { type Library, sourceOf } from "./library.ts";
import { MemoryItem } from "./memory-item.tsx";
import { Alert } from "./parts/alert.tsx";
import { Section } from "./parts/section.tsx";
import { useQuery } from "./tasks.ts";
import { words } from "./words/index.ts";

const PAGE = 50;

export function Memories({ library, whenEmpty }: { library: Library; whenEmpty: string }) {
  const query = useSignal("");
  const status = useSignal<Status>("active");
  const limit = useSignal(PAGE);
  const forgot = useSignal<Forgotten | undefined>(undefined);
  const outcome = useRef<HTMLDivElement>(null);
  const searched = query.value.trim();
  const { answer: found, failure } = useQuery(
    () => find(library, searched, status.value, limit.value),
    [searched, status.value, limit.value],
  );

  function whenNone() {
    if (searched) return words.value.noMatch;
    return status.value === "active" ? whenEmpty : words.value.noneHere;
  }

  /** The button that had the focus is about to go. The page scrolls only if there is more to say than "Forgotten". */
  function onLeave(forgotten: Forgotten | undefined) {
    forgot.value = forgotten;
    outcome.current?.focus({ preventScroll: !forgotten?.sentTo.length && !forgotten?.lookalikes.length });
  }

  return (
    <Section title={words.value.memories}>
      <div class="row">
        <input
          type="search"
          aria-label={words.value.search}
          placeholder={words.value.search}
          value={query.value}
          onInput={(event) => {
            [query.value, limit.value, forgot.value] = [event.currentTarget.value, PAGE, undefined];
          }}
        />
        <select
          aria-label={words.value.show}
          hidden={searched !== ""}
          value={status.value}
          onChange={(event) => {
            [status.value, limit.value, forgot.value] = [event.currentTarget.value as Status, PAGE, undefined];
          }}
        >
          {Object.entries(words.value.statuses).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <div role="status" ref={outcome} tabIndex={-1} class="outcome">
        {forgot.value && <Aftermath library={library} forgotten={forgot.value} />}
      </div>
      <p class="hint" role="status">
        {found && (found.memories.length > 0 ? words.value.shown(found.memories.length) : whenNone())}
      </p>
      <Backlog library={library} />
      <Alert failure={failure} />
      <ul class="memories">
        {found?.memories.map(({ memory, source }) => (
          <MemoryItem key={memory.id} library={library} memory={memory} source={source} onLeave={onLeave} />
        ))}
      </ul>
      {found?.hasMore && (
        <button
          type="button"
          onClick={() => {
            limit.value += PAGE;
          }}
        >
          {words.value.more}
        </button>
      )}
    </Section>
  );
}

async function find(library: Library, query: string, status: Status, limit: number) {
  // One more than is shown tells whether there are more.
  const hits = query && (await library.search(query, { allScopes: true, limit: limit + 1 }));
  const memories = await (hits
    ? Promise.all(hits.map(({ id }) => library.get(id)))
    : library.list({ status, limit: limit + 1 }));
  const sourced = memories.slice(0, limit).map(async (memory) => ({
    memory,
    source: await sourceOf(library, memory.evidence.at(-1)?.conversation),
  }));
  return { memories: await Promise.all(sourced), hasMore: memories.length > limit };
}
