import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { phrases } from "../phrases.ts";
import { figure } from "../words.ts";
import { IconButton } from "./icon.tsx";
import { attempt } from "./toast.tsx";

/** Each row is changed by a call of its own, so more would take minutes. */
const MOST = 1000;

const words = phrases({
  select: [(name: string) => `Select: ${name}`, "选择：{0}", "選取：{0}"],
  all: ["Select all", "全选", "全選"],
  first: [(count: number) => `Select the first ${figure(count)}`, "选择前 {0} 项", "選取前 {0} 項"],
  selected: [(count: number) => `${figure(count)} selected`, "已选 {0} 项", "已選 {0} 項"],
  clear: ["Clear the selection", "取消选择", "取消選取"],
});

export type Selection<Row extends { id: string }> = ReturnType<typeof useSelection<Row>>;

/** The ticked rows of a list. It empties when `inputs` change, so that nothing out of the list is acted on. */
export function useSelection<Row extends { id: string }>(inputs: unknown[]) {
  const chosen = useSignal(new Map<string, Row>());
  const set = (rows: Row[]) => {
    chosen.value = new Map(rows.map((row) => [row.id, row]));
  };
  useEffect(() => set([]), inputs);
  const rows = [...chosen.value.values()];
  return {
    rows,
    set,
    has: (row: Row) => chosen.value.has(row.id),
    toggle: (row: Row) => set(chosen.value.has(row.id) ? rows.filter(({ id }) => id !== row.id) : [...rows, row]),
    clear: () => set([]),
  };
}

interface Props<Row extends { id: string }> {
  selection: Selection<Row>;
}

export function Tick<Row extends { id: string }>({ selection, row, name }: Props<Row> & { row: Row; name: string }) {
  return (
    <label class="tick">
      <input
        type="checkbox"
        aria-label={words.select(name.slice(0, 80))}
        checked={selection.has(row)}
        onChange={() => selection.toggle(row)}
      />
    </label>
  );
}

interface BarProps<Row extends { id: string }> extends Props<Row> {
  total: number;
  summary: string;
  aside?: ComponentChildren;
  /** Absent from a search, whose last results may have nothing to do with it. */
  loadAll: ((limit: number) => Promise<Row[]>) | undefined;
  children: ComponentChildren;
}

/** Heads a list: how long it is, and what can be done to the selected rows. */
export function SelectionBar<Row extends { id: string }>(props: BarProps<Row>) {
  const { selection, total, summary, aside, loadAll, children } = props;
  const count = selection.rows.length;
  return (
    <>
      <div class="list-head">
        <p role="status">{summary}</p>
        {aside}
        {loadAll && (
          <button
            type="button"
            class="link select-all"
            onClick={() => attempt(async () => selection.set(await loadAll(MOST)))}
          >
            {total > MOST ? words.first(MOST) : words.all}
          </button>
        )}
      </div>
      {count > 0 && (
        <fieldset class="bulk" aria-label={words.selected(count)}>
          <IconButton icon="close" label={words.clear} onClick={selection.clear} />
          <b>{words.selected(count)}</b>
          <div class="row">{children}</div>
        </fieldset>
      )}
    </>
  );
}
