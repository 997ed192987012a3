// The list of what will be added, ticked, and of what could be, unticked.

import { batch, effect, signal } from "@preact/signals-core";
import { assets, say } from "../assets.ts";
import { draft, prepend, promptBox } from "../composer.ts";
import { pageDropsBlock } from "../delivery.ts";
import { ask, openSource } from "../engine.ts";
import type { Item, Offer } from "../offer.ts";
import { toggleSearch } from "../search.ts";
import { type Visit, visit } from "../visit.ts";
import { Options } from "./options.tsx";
import { Button, IconButton, Said } from "./parts.tsx";

const MOST_SUGGESTIONS = 3;
/** The reasons that a ticked line states, since the block labels these. An unticked line always states its own. */
const STATED = ["correction", "warning", "past"];

const collapsed = signal(false);
const showsOptions = signal(false);
const ratings = signal<Record<string, boolean>>({});
/** The rows when the user last ticked one. They keep their places, so that none moves from under the pointer. */
const arranged = signal<Item[]>([]);

effect(() => {
  if (visit.value && draft.value) return;
  arranged.value = [];
  showsOptions.value = false;
});

export function heading(offer: Offer, count: number) {
  return count === 0 ? say("addingNothing") : say(offer.isAdding.value ? "adding" : "ready", count);
}

function rowsOf({ latest, takenOut, picked }: Offer) {
  const { items = [], suggestions = [] } = latest.value ?? {};
  // What merely may be related is no reason to open the strip.
  const isOpen = items.length + arranged.value.length > 0 || suggestions.some(({ reason }) => reason !== "nearMiss");
  const offered = [...items, ...suggestions.slice(0, isOpen ? MOST_SUGGESTIONS : 0)];
  const isKept = ({ id }: Item) =>
    [...takenOut.value, ...picked.value].includes(id) || offered.some((it) => it.id === id);
  return [...new Map([...arranged.value.filter(isKept), ...offered].map((item) => [item.id, item])).values()];
}

export function Offered(here: Visit) {
  const { offer } = here;
  const [latest, rows] = [offer.latest.value, rowsOf(offer)];
  // What is owed waits for the next draft, and does not cover the reply meanwhile.
  const isWanted = rows.some(({ id }) => draft.value || !here.delivery.owed.value.includes(id));
  // The options stay up when one of them has just emptied the list.
  if (!(latest && isWanted) && !showsOptions.value) return null;
  const { items = [], tokens = 0 } = latest ?? {};
  const isStale = latest !== undefined && !offer.current.value;
  const isListed = !collapsed.value && offer.isAdding.value;
  const [block, editor, keys] = [offer.current.value?.block, promptBox.value, assets.value?.keys];
  return (
    <div class="card">
      <div class="line">
        <p class="faint">
          <b class="name">{say("name")}</b> {isStale ? say("checking") : heading(offer, items.length)}
          {!isStale && items.length > 0 && <span class="cost"> · {say("cost", tokens)}</span>}
        </p>
        {!offer.isAdding.value && latest && (
          <Button name={`${say("add")} ${keys?.add ?? ""}`} run={() => (offer.armed.value = true)} />
        )}
        {pageDropsBlock.value && block && editor && draft.value && (
          <Button name={say("putInBox")} run={() => prepend(editor, block)} />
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
            icon="chevron"
            name={say("showList")}
            aria-expanded={isListed}
            flipped={!isListed}
            onClick={() => (collapsed.value = isListed)}
          />
        )}
      </div>
      {showsOptions.value && <Options here={here} />}
      {isListed && latest && (
        <ul aria-busy={isStale}>
          {rows.map((item) => (
            <Row key={item.id} here={here} item={item} rows={rows} ticked={items.includes(item)} />
          ))}
        </ul>
      )}
    </div>
  );
}

function Row({ here, item, rows, ticked }: { here: Visit; item: Item; rows: Item[]; ticked: boolean }) {
  const { id, text, kind, at, source, conversation, reason, why } = item;
  const tick = (on: boolean) =>
    batch(() => {
      arranged.value = rows;
      if (on) here.offer.pick([id]);
      else here.offer.takeOut(id);
      if (on && reason === "pending") ask("confirm", id);
    });
  const thumb = (helpful: boolean) => (
    <IconButton
      icon="thumb"
      name={say(helpful ? "helpful" : "unhelpful")}
      of={text}
      flipped={!helpful}
      aria-pressed={ratings.value[id] === helpful}
      onClick={() => {
        if (ratings.value[id] !== helpful) ask("rate", id, helpful);
        ratings.value = { ...ratings.value, [id]: helpful };
        if (!helpful) tick(false);
      }}
    />
  );
  // A time keeps the offset that it was said in, so this is the date that the block shows.
  const date = at?.slice(0, 10) ?? say("undated");
  const origin = say(source.isNote ? "note" : source.title ? "titled" : "untitled", source.title);
  const isSuggestion = !ticked && !here.offer.takenOut.value.includes(id);
  const tag = here.delivery.owed.value.includes(id) ? say("owed") : (isSuggestion || STATED.includes(reason)) && why;
  return (
    <li class={ticked ? undefined : "faint"}>
      <label title={why}>
        <input type="checkbox" checked={ticked} onChange={() => tick(!ticked)} />
        <div>
          <p>
            {tag && <b class="tag">{tag}</b>}
            <Said text={text} />
          </p>
          <p class="small" data-text={[kind && say(kind), date, origin].filter(Boolean).join(" · ")} />
        </div>
      </label>
      {kind && thumb(true)}
      {kind && thumb(false)}
      <IconButton
        icon="open"
        name={say("openSource")}
        of={text}
        onClick={() => openSource({ conversation, memory: kind && id })}
      />
    </li>
  );
}
