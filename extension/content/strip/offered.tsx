// One row that says what will be added and where it comes from, and opens to the list.

import { effect, signal } from "@preact/signals-core";
import { preferences, setListOpen } from "../../preferences.ts";
import { assets, say } from "../assets.ts";
import { draft } from "../composer.ts";
import type { Offer } from "../offer.ts";
import { toggleSearch } from "../search.ts";
import { type Visit, visit } from "../visit.ts";
import { Options } from "./options.tsx";
import { Button, IconButton } from "./parts.tsx";
import { nameOf, Rows, rowsOf, whyOf } from "./rows.tsx";

const showsOptions = signal(false);

effect(() => {
  if (!(visit.value && draft.value)) showsOptions.value = false;
});

export function heading(offer: Offer, count: number) {
  return count === 0 ? say("addingNothing") : say(offer.isAdding.value ? "adding" : "ready", count);
}

export function Offered(here: Visit) {
  const { offer } = here;
  const [latest, rows] = [offer.latest.value, rowsOf(offer)];
  // What missed a message waits for the next draft, and does not cover the reply meanwhile.
  const isWanted = rows.some(({ id }) => draft.value || !here.delivery.missed.value.includes(id));
  // The options stay up when one of them has just emptied the list.
  if (!(latest && isWanted) && !showsOptions.value) return null;
  const { items = [], suggestions = [], tokens = 0 } = latest ?? {};
  const isStale = latest !== undefined && !offer.current.value;
  const isListed = Boolean(preferences.value?.listOpen) && offer.isAdding.value;
  const keys = assets.value?.keys;
  // The closed row must not hide a warning, a line that was held back, or the suggestion that it is there for.
  const news =
    rows.find(({ reason }) => reason === "warning" || reason === "maybeSecret") ??
    (items.length === 0 && suggestions[0]);
  return (
    <div class="card">
      <div class="line">
        <label class="summary faint" for="list">
          <b class="name">{say("name")}</b>
          <span>
            {isStale ? say("checking") : heading(offer, items.length)}
            {!isStale && items.length > 0 && <span class="cost"> · {say("cost", tokens)}</span>}
          </span>
          {!isStale && !isListed && news && <b class="tag">{whyOf(news)}</b>}
          {!isStale && !isListed && (
            <span class="small" data-text={[...new Set(items.map(({ source }) => nameOf(source)))].join(" · ")} />
          )}
        </label>
        {!offer.isAdding.value && latest && (
          <Button name={`${say("add")} ${keys?.add ?? ""}`} run={() => (offer.armed.value = true)} />
        )}
        <IconButton icon="search" name={`${say("search")} ${keys?.search ?? ""}`} onClick={toggleSearch} />
        <IconButton
          icon="options"
          name={say("options")}
          aria-expanded={showsOptions.value}
          onClick={() => (showsOptions.value = !showsOptions.value)}
        />
        {offer.isAdding.value && (
          <IconButton
            id="list"
            icon="chevron"
            name={say("showList")}
            aria-expanded={isListed}
            flipped={!isListed}
            onClick={() => setListOpen(!isListed)}
          />
        )}
      </div>
      {showsOptions.value && <Options here={here} />}
      {isListed && latest && (
        <div class="chats" aria-busy={isStale}>
          <Rows here={here} rows={rows} />
        </div>
      )}
    </div>
  );
}
