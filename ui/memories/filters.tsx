import { type Signal, signal } from "@preact/signals";
import type { Kind, Status } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { Choice, into, optionsOf } from "../parts/fields.tsx";
import { ScopeFilter, shownScope } from "../scope.tsx";
import { useQuery } from "../tasks.ts";
import { figure, kinds, statuses } from "../words.ts";
import { words } from "./words.ts";

/** The most used subjects and tags. Search finds the others. */
const MOST_OPTIONS = 200;

/** Counting subjects and tags first reads every memory. Past this many, the list would wait for that. */
const MOST_COUNTED_UNASKED = 5000;

const askedForFacets = signal(false);

export interface Filter {
  status: Status;
  kind?: Kind | undefined;
  subject?: string | undefined;
  tag?: string | undefined;
}

export const UNFILTERED: Filter = { status: "active" };

export function Filters({ filter }: { filter: Signal<Filter> }) {
  const library = useLibrary();
  const { answer: facets } = useQuery(async () => {
    const isWanted = askedForFacets.value || (await library.count({})) <= MOST_COUNTED_UNASKED;
    return isWanted ? library.facets({ scope: shownScope.value }) : null;
  }, [shownScope.value, askedForFacets.value]);

  function choice<Name extends keyof Filter>(name: Name, options: (readonly [Filter[Name], string])[]) {
    const onChange = (value: Filter[Name]) => {
      filter.value = { ...filter.value, [name]: value };
    };
    return <Choice label={words[name]} value={filter.value[name]} options={options} onChange={onChange} />;
  }

  function facet(name: "subject" | "tag", any: string, counts: { name: string; count: number }[] = []) {
    const names = new Map(counts.slice(0, MOST_OPTIONS).map(({ name, count }) => [name, `${name} (${figure(count)})`]));
    const chosen = filter.value[name];
    if (chosen && !names.has(chosen)) names.set(chosen, chosen);
    return names.size > 0 && choice(name, [[undefined, any], ...names]);
  }

  return (
    <div class="filters">
      {choice("status", optionsOf(statuses))}
      {choice("kind", [[undefined, words.anyKind], ...optionsOf(kinds)])}
      {facet("subject", words.anySubject, facets?.subjects)}
      {facet("tag", words.anyTag, facets?.tags)}
      <ScopeFilter />
      {facets === null && (
        <button
          type="button"
          class="link"
          aria-disabled={askedForFacets.value}
          onClick={() => into(askedForFacets)(true)}
        >
          {words.facets}
        </button>
      )}
    </div>
  );
}
