import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Memory } from "../../js/index.ts";
import { useHost, useLibrary } from "../host.ts";
import { type Library, type Source, sourceOf } from "../library.ts";
import { Indexing } from "../overview/indexing.tsx";
import { SearchField } from "../parts/fields.tsx";
import { Icon } from "../parts/icon.tsx";
import { PagedList, type Range, slice } from "../parts/paged-list.tsx";
import { SelectionBar, Tick, useSelection } from "../parts/selection.tsx";
import { Empty, ViewTitle } from "../parts/view.tsx";
import { searching, shownScope } from "../scope.tsx";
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
    const { total, rows } = await find(range);
    const [sources, ranges] = await Promise.all([
      Promise.all(rows.map(sourceFor)),
      query
        ? library.highlight(
            query,
            rows.map(({ text }) => text),
          )
        : [],
    ]);
    const sourced = rows.map((memory, index) => ({
      memory,
      source: sources[index],
      ranges: ranges[index],
    }));
    return { total, rows: sourced };
  }

  function reset() {
    [typed.value, filter.value, shownScope.value] = ["", UNFILTERED, undefined];
  }

  function heading(total: number) {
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
      <SelectionBar
        selection={selection}
        total={total}
        summary={query ? common.closest : common.memories(total)}
        aside={elsewhere}
        loadAll={query ? undefined : async (limit) => (await find({ offset: 0, limit })).rows}
      >
        <MemoryActions memories={selection.rows} onDone={selection.clear} />
      </SelectionBar>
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
) {
  if (query) {
    const found = await library.search(query, { ...filter, ...searching(filter.scope) });
    return slice(
      found.flatMap(({ memory }) => memory ?? []),
      range,
    );
  }
  const [total, rows] = await Promise.all([library.count(filter), library.list({ ...filter, ...range })]);
  return { total, rows };
}
