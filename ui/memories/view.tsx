import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Memory } from "../../js/index.ts";
import { useHost, useLibrary } from "../host.ts";
import { type Library, type Source, sourceOf } from "../library.ts";
import { Indexing } from "../overview/indexing.tsx";
import { SearchField } from "../parts/fields.tsx";
import { Icon } from "../parts/icon.tsx";
import type { Ranges } from "../parts/marked.tsx";
import { type Page, PagedList, type Range, slice } from "../parts/paged-list.tsx";
import { SelectionBar, Tick, useSelection } from "../parts/selection.tsx";
import { Empty, ViewTitle } from "../parts/view.tsx";
import { searching, shownScope } from "../scope.tsx";
import { highlighted, NoMatch, resultsTitle } from "../search.tsx";
import { revision, useQuery } from "../tasks.ts";
import { common } from "../words.ts";
import { MemoryActions } from "./actions.tsx";
import { chatOf, MemorySummary } from "./card.tsx";
import { type Filter, Filters, UNFILTERED } from "./filters.tsx";
import { words } from "./words.ts";
import { addMemory } from "./writing.tsx";

export function Memories() {
  const library = useLibrary();
  const { welcome: Welcome = NoMemories } = useHost();
  const { answer: isBare } = useQuery(async () => (await library.scopes()).length === 0, []);
  return (
    <>
      <ViewTitle title={words.title}>
        <button type="button" class="primary" aria-label={words.addTitle} onClick={() => addMemory()}>
          <Icon name="add" />
          {words.add}
        </button>
      </ViewTitle>
      {isBare === true && <Welcome library={library} />}
      {isBare === false && <Browser />}
    </>
  );
}

function NoMemories() {
  return (
    <Empty icon="memories" title={words.none}>
      <p>{words.noneHint}</p>
      <a class="button" href="#files">
        {common.importHistory}
      </a>
    </Empty>
  );
}

function Browser() {
  const library = useLibrary();
  const typed = useSignal("");
  const filter = useSignal(UNFILTERED);
  const [query, scope] = [typed.value.trim(), shownScope.value];
  const inputs = [query, filter.value, scope];
  const selection = useSelection<Memory>(inputs);
  const find = (range: Range) => findMemories(library, query, { ...filter.value, scope }, range);
  const { answer: pending = 0 } = useQuery(() => library.count({ status: "pending", scope }), [scope]);
  const { answer: archived = 0 } = useQuery(() => library.count({ status: "archived", scope }), [scope]);

  // One page overlaps the next, and many memories share a chat.
  const known = useMemo(() => new Map<string | undefined, Promise<Source>>(), [revision.value]);
  function sourceFor(memory: Memory) {
    const source = known.get(chatOf(memory)) ?? sourceOf(library, chatOf(memory));
    known.set(chatOf(memory), source);
    return source;
  }

  async function load(range: Range) {
    const { rows, ...page } = await find(range);
    const sourced = rows.map(async ({ result: memory, ranges }) => ({
      memory,
      ranges,
      source: await sourceFor(memory),
    }));
    return { ...page, rows: await Promise.all(sourced) };
  }

  function reset() {
    [typed.value, filter.value, shownScope.value] = ["", UNFILTERED, undefined];
  }

  function heading({ total, isByMeaning }: Page<unknown>) {
    const elsewhere = (
      <>
        {pending > 0 && <a href="#review">{words.waiting(pending)}</a>}
        {archived > 0 && filter.value.status === "active" && (
          <button type="button" class="link" onClick={() => (filter.value = { status: "archived" })}>
            {words.shelved(archived)}
          </button>
        )}
      </>
    );
    if (total === 0) {
      const isNarrowed = query !== "" || filter.value !== UNFILTERED || scope !== undefined;
      return (
        <Empty icon="search" title={isNarrowed ? words.noMatch : words.none}>
          {elsewhere}
          {isNarrowed && (
            <button type="button" onClick={reset}>
              {words.clearFilters}
            </button>
          )}
        </Empty>
      );
    }
    return (
      <>
        {isByMeaning && <NoMatch />}
        <SelectionBar
          selection={selection}
          total={total}
          summary={query ? resultsTitle(isByMeaning) : common.memories(total)}
          aside={elsewhere}
          loadAll={
            query ? undefined : async (limit) => (await find({ offset: 0, limit })).rows.map(({ result }) => result)
          }
        >
          <MemoryActions memories={selection.rows} onDone={selection.clear} />
        </SelectionBar>
      </>
    );
  }

  return (
    <>
      <SearchField label={words.search} query={typed} />
      <Filters filter={filter} />
      <Indexing />
      <PagedList label={words.title} load={load} inputs={inputs} heading={heading}>
        {(row) => (
          <>
            <Tick selection={selection} row={row.memory} name={row.memory.text} />
            <MemorySummary {...row} />
          </>
        )}
      </PagedList>
    </>
  );
}

async function findMemories(
  library: Library,
  query: string,
  filter: Filter & { scope: string | undefined },
  range: Range,
): Promise<Page<{ result: Memory; ranges?: Ranges }>> {
  if (query) {
    const found = await library.search(query, { ...filter, ...searching(filter.scope) });
    const memories = found.flatMap(({ memory }) => memory ?? []);
    const { rows, isByMeaning } = await highlighted(library, query, memories, ({ text }) => text);
    return { ...slice(rows, range), isByMeaning };
  }
  const [total, memories] = await Promise.all([library.count(filter), library.list({ ...filter, ...range })]);
  return { total, rows: memories.map((result) => ({ result })) };
}
