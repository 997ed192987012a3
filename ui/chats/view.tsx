import { useSignal } from "@preact/signals";
import { doomed } from "../delayed.ts";
import { route } from "../frame/route.ts";
import { useLibrary } from "../host.ts";
import type { Library } from "../library.ts";
import { Indexing } from "../overview/indexing.tsx";
import { SearchField } from "../parts/fields.tsx";
import { excerpt, Marked, type Ranges } from "../parts/marked.tsx";
import { type Page, PagedList, type Range, slice } from "../parts/paged-list.tsx";
import { SelectionBar, Tick, useSelection } from "../parts/selection.tsx";
import { Empty, ViewTitle } from "../parts/view.tsx";
import { ScopeFilter, ScopeTag, searching, shownScope } from "../scope.tsx";
import { highlighted, NoMatch, resultsTitle } from "../search.tsx";
import { openChat } from "../sheets.tsx";
import { common, roles } from "../words.ts";
import { ChatActions } from "./actions.tsx";
import { KeptReplies } from "./kept.tsx";
import { words } from "./words.ts";

const PASSAGE_LENGTH = 240;

/** A chat, or a message of it that a search found. */
interface Row {
  id: string;
  title?: string | undefined;
  at?: string | undefined;
  scope?: string;
  messages?: number;
  match?: { message: string; role: "user" | "assistant"; text: string; ranges: Ranges };
}

/** In the address, where a chat's id would be. */
export const KEPT = "kept";

export function Chats() {
  const showsKept = route.value.detail === KEPT;
  return (
    <>
      <ViewTitle title={words.title}>
        <ScopeFilter />
      </ViewTitle>
      <div class="tabs">
        <a href="#chats" aria-current={!showsKept}>
          {words.title}
        </a>
        <a href={`#chats/${KEPT}`} aria-current={showsKept}>
          {words.kept}
        </a>
      </div>
      {showsKept ? <KeptReplies /> : <Browser />}
    </>
  );
}

function Browser() {
  const library = useLibrary();
  const typed = useSignal("");
  const [query, scope] = [typed.value.trim(), shownScope.value];
  const selection = useSelection<Row>([query, scope]);

  async function load(range: Range): Promise<Page<Row>> {
    if (query) return findMessages(library, query, scope, range);
    const { total, chats } = await library.chats({ scope, ...range });
    return { total, rows: chats };
  }

  function heading({ total, isByMeaning }: Page<Row>) {
    if (total === 0) {
      return (
        <Empty icon="chats" title={query ? words.noMatch : words.none}>
          {!query && (
            <a class="button" href="#files">
              {common.importHistory}
            </a>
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
          summary={query ? resultsTitle(isByMeaning) : common.chats(total)}
          loadAll={query ? undefined : async (limit) => (await load({ offset: 0, limit })).rows}
        >
          <ChatActions ids={selection.rows.map(({ id }) => id)} onDone={selection.clear} />
        </SelectionBar>
      </>
    );
  }

  return (
    <>
      <SearchField label={words.search} query={typed} />
      <Indexing />
      <PagedList label={words.title} load={load} inputs={[query, scope]} heading={heading}>
        {(row) => (
          <>
            <Tick selection={selection} row={row} name={row.title || common.untitled} />
            <ChatSummary row={row} />
          </>
        )}
      </PagedList>
    </>
  );
}

function ChatSummary({ row: { id, title, at, scope, messages, match } }: { row: Row }) {
  const isDoomed = doomed.value.has(id);
  return (
    <div class="summary" data-doomed={isDoomed || undefined}>
      <button type="button" class="opener said title" onClick={() => openChat(id, match?.message)}>
        {title || common.untitled}
      </button>
      {match && (
        <p class="said passage">
          <Marked text={match.text} ranges={match.ranges} />
        </p>
      )}
      <div class="small-print">
        <p class="about">
          {at && <time dateTime={at}>{at.slice(0, 10)}</time>}
          <span>{match ? roles[match.role] : common.messages(messages ?? 0)}</span>
        </p>
        {isDoomed && <span class="tag warning">{common.forgetting}</span>}
        {scope && <ScopeTag scope={scope} />}
      </div>
    </div>
  );
}

async function findMessages(library: Library, query: string, scope: string | undefined, range: Range) {
  const found = await library.search(query, { in: "messages", ...searching(scope) });
  const { rows, isByMeaning } = await highlighted(library, query, found, ({ passage, text }) => passage ?? text);
  const matches = rows.map(
    ({ result: { id, conversation, title, at, role = "user", passage, text }, ranges }): Row => ({
      id: conversation,
      title,
      at,
      match: { message: id, role, ...excerpt(passage ?? text, PASSAGE_LENGTH, ranges) },
    }),
  );
  return { ...slice(matches, range), isByMeaning };
}
