import { say } from "../assets.ts";
import { fault } from "../health.ts";
import { choose, closeSearch, highlighted, query, results } from "../search.ts";
import type { Visit } from "../visit.ts";
import { Options } from "./options.tsx";
import { IconButton, Said } from "./parts.tsx";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const focus = (field: HTMLElement | null) => field?.focus({ preventScroll: true });
const reveal = (option: HTMLElement | null) => option?.scrollIntoView({ block: "nearest" });

function onKeyDown(event: KeyboardEvent) {
  const list = results.value?.list ?? [];
  const [step, result] = [STEPS[event.key], list[highlighted.value]];
  if (event.isComposing || !(step || event.key === "Enter")) return;
  // Or the Enter would go on into the prompt box, which gets the focus back.
  event.preventDefault();
  if (step) highlighted.value = (highlighted.value + step + list.length) % list.length || 0;
  else if (result) choose(result);
}

/** With nothing typed it also shows the options, which are otherwise out of reach while the strip has nothing to add. */
export function Search({ here }: { here: Visit }) {
  const list = results.value?.list ?? [];
  const name = say(fault.value ? "searchOrPrompt" : "search");
  return (
    <div class="card">
      <div class="line">
        <b class="name">{say("name")}</b>
        <input
          type="text"
          role="combobox"
          ref={focus}
          placeholder={name}
          aria-label={name}
          aria-controls="results"
          aria-expanded={list.length > 0}
          aria-activedescendant={list.length > 0 ? `result-${highlighted.value}` : undefined}
          onInput={({ currentTarget }) => (query.value = currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <IconButton icon="close" name={say("close")} onClick={closeSearch} />
      </div>
      <div id="results" role="listbox" aria-label={name} hidden={list.length === 0}>
        {list.map((result, index) => (
          // biome-ignore lint/a11y: the field keeps the focus and takes the keys
          <div
            key={index}
            id={`result-${index}`}
            role="option"
            ref={index === highlighted.value ? reveal : undefined}
            aria-selected={index === highlighted.value}
            onClick={() => choose(result)}
          >
            <b class="tag">{say(result.type)}</b>
            <p>
              {result.name && <b data-text={`${result.name} · `} />}
              <Said text={result.text} />
            </p>
            <span class="faint">{result.at?.slice(0, 10)}</span>
          </div>
        ))}
      </div>
      {!query.value ? (
        <Options here={here} />
      ) : (
        results.value?.query && list.length === 0 && <p class="none faint">{say("nothingFound")}</p>
      )}
    </div>
  );
}
