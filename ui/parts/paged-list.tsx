import { useSignal } from "@preact/signals";
import { observeWindowOffset, observeWindowRect, Virtualizer, windowScroll } from "@tanstack/virtual-core";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useQuery } from "../tasks.ts";
import { Alert } from "./alert.tsx";

/** Rows are fetched in whole pages, reaching half a page past those on the screen. */
const PAGE = 30;
const USUAL_ROW_PIXELS = 72;

export interface Range {
  offset: number;
  limit: number;
}

export interface Page<Row> {
  total: number;
  rows: Row[];
  /** They are a search's results, and none has a word of its query. */
  isByMeaning?: boolean;
}

/** A page of a list that is held whole. */
export const slice = <Row,>(rows: Row[], { offset, limit }: Range): Page<Row> => ({
  total: rows.length,
  rows: rows.slice(offset, offset + limit),
});

interface Props<Row> {
  label: string;
  load: (range: Range) => Promise<Page<Row>>;
  /** What `load` depends on. */
  inputs: unknown[];
  /** Drawn above the rows, once their number is known. */
  heading: (page: Page<Row>) => ComponentChildren;
  children: (row: Row) => ComponentChildren;
}

/** A list of any length that scrolls with the window. Only the rows in sight are drawn, and only those near are held. */
export function PagedList<Row>({ label, load, inputs, heading, children }: Props<Row>) {
  const list = useRef<HTMLUListElement>(null);
  const virtualizer = useVirtualizer();
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  const offset = Math.max(0, Math.floor(startIndex / PAGE - 0.5) * PAGE);
  const limit = Math.ceil(endIndex / PAGE + 0.5) * PAGE - offset;
  const { answer, failure } = useQuery(
    async () => ({ ...(await load({ offset, limit })), offset }),
    [offset, limit, ...inputs],
  );
  const total = answer?.total ?? 0;

  const scrollMargin = Math.round((list.current?.getBoundingClientRect().top ?? 0) + scrollY);
  virtualizer.setOptions({ ...virtualizer.options, count: total, scrollMargin });
  useLayoutEffect(() => scrollTo(0, 0), inputs);
  const items = virtualizer.getVirtualItems();

  return (
    <>
      {answer && heading(answer)}
      <Alert failure={failure} />
      <ul
        ref={list}
        class="rows paged"
        aria-label={label}
        style={{
          height: `${virtualizer.getTotalSize()}px`,
          paddingTop: `${(items[0]?.start ?? scrollMargin) - scrollMargin}px`,
        }}
      >
        {items.map(({ index, size }) => {
          const row = answer?.rows[index - answer.offset];
          if (!row) return <li key={-1 - index} class="waiting" style={{ height: `${size}px` }} />;
          return (
            <li
              key={index}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={total}
            >
              {children(row)}
            </li>
          );
        })}
      </ul>
    </>
  );
}

function useVirtualizer() {
  const changes = useSignal(0);
  const virtualizer = useMemo(
    () =>
      new Virtualizer<Window, HTMLLIElement>({
        count: 0,
        overscan: 6,
        estimateSize: () => USUAL_ROW_PIXELS,
        getScrollElement: () => window,
        observeElementRect: observeWindowRect,
        observeElementOffset: observeWindowOffset,
        scrollToFn: windowScroll,
        onChange() {
          changes.value = changes.peek() + 1;
        },
      }),
    [],
  );
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => virtualizer._willUpdate());
  // Reading it is what has the list drawn again.
  void changes.value;
  return virtualizer;
}
