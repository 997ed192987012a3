// The open list: each chat that something comes from, with its lines.

import { batch, effect, signal } from "@preact/signals-core";
import { byChat } from "../../../ui/groups.ts";
import type { Source } from "../../../ui/library.ts";
import { say } from "../assets.ts";
import { draft } from "../composer.ts";
import { ask, openSource } from "../engine.ts";
import { notify } from "../notices.ts";
import type { Item, Offer } from "../offer.ts";
import { undoing } from "../remembering.ts";
import { type Visit, visit } from "../visit.ts";
import { IconButton, Said } from "./parts.tsx";

const MOST_SUGGESTIONS = 3;
/** The reasons that a ticked line states, since they bear on other lines. An unticked line always states its own. */
const STATED = ["correction", "warning", "lastWord"];

const ratings = signal<Record<string, boolean>>({});
/** The long quotations that are shown whole. */
const unfolded = signal<Record<string, boolean>>({});
/** The rows when the user last changed one. They keep their places, so that none moves from under the pointer. */
const arranged = signal<Item[]>([]);

effect(() => {
  if (!(visit.value && draft.value)) arranged.value = [];
});

export function rowsOf({ latest, takenOut, picked, leftOut }: Offer) {
  const { items = [], suggestions = [] } = latest.value ?? {};
  // What merely may be related is no reason to show the strip.
  const isShown = items.length + arranged.value.length > 0 || suggestions.some(({ reason }) => reason !== "nearMiss");
  const offered = [...items, ...suggestions.slice(0, isShown ? MOST_SUGGESTIONS : 0)];
  const isKept = ({ id, conversation }: Item) =>
    [...takenOut.value, ...picked.value].includes(id) ||
    leftOut.value.includes(conversation) ||
    offered.some((it) => it.id === id);
  return [...new Map([...arranged.value.filter(isKept), ...offered].map((item) => [item.id, item])).values()];
}

export function nameOf(source?: Source) {
  if (source?.isClaudes) return say("claudes");
  return source?.isNote ? say("notes") : source?.title || say("untitled");
}

/** The engine's own phrase is in the prompt's language, which need not be the user's. */
export const whyOf = ({ reason, words }: Item) => say(`${reason}Reason`, words.join(", "));

/** A time keeps the offset that it was said in, so this is the date that the block shows. */
const dateOf = ({ at }: Item) => at?.slice(0, 10) ?? say("undated");

export function Rows({ here, rows }: { here: Visit; rows: Item[] }) {
  const { offer } = here;
  return byChat(rows).map(([chat, lines]) => {
    const [name, date, isOut] = [nameOf(lines[0].source), dateOf(lines[0]), offer.leftOut.value.includes(chat)];
    const action = say(isOut ? "putBack" : "leaveOut");
    const toggle = () =>
      batch(() => {
        arranged.value = rows;
        offer.leftOut[isOut ? "remove" : "add"]([chat]);
      });
    return (
      <div key={chat} class="chat">
        <div class="line">
          <b class="small" data-text={name} />
          <p class="small">{date}</p>
          {chat && (
            <button type="button" aria-label={`${action}: ${name}`} onClick={toggle}>
              {action}
            </button>
          )}
        </div>
        <ul aria-label={name}>
          {lines.map((item) => (
            <Row key={item.id} here={here} item={item} rows={rows} date={date} isOut={isOut} />
          ))}
        </ul>
      </div>
    );
  });
}

interface RowProps {
  here: Visit;
  item: Item;
  rows: Item[];
  /** What its group shows. */
  date: string;
  /** Its chat is left out. */
  isOut: boolean;
}

function Row({ here: { offer, delivery }, item, rows, date, isOut }: RowProps) {
  const { id, kind, excerpt, brief, conversation, reason } = item;
  const why = whyOf(item);
  const [ticked, isWhole] = [offer.latest.value?.items.includes(item), unfolded.value[id] ?? false];
  const text = (!isWhole && brief) || (excerpt?.quote ?? item.text);
  const tick = (on: boolean) =>
    batch(() => {
      arranged.value = rows;
      if (on) offer.pick([id]);
      else offer.takeOut(id);
      // Only sending it confirms it.
      if (reason === "pending") offer.unconfirmed.add(id);
    });
  const dismiss = async () => {
    const receipt = await ask("dismiss", id);
    if (receipt) notify({ text: say("dismissed"), said: text, actions: [undoing(receipt, text)] });
  };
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
  const isSuggestion = !ticked && !isOut && !offer.takenOut.value.includes(id);
  const tag = delivery.missed.value.includes(id) ? say("missed") : (isSuggestion || STATED.includes(reason)) && why;
  return (
    <li class={ticked ? undefined : "faint"}>
      <label title={why}>
        <input type="checkbox" checked={ticked} disabled={isOut} onChange={() => tick(!ticked)} />
        <p>
          {tag && <b class="tag">{tag}</b>}
          {!kind && <span class="faint">{say(excerpt ? `${excerpt.role}Said` : "summary")}</span>}
          <Said text={text} />
          <span class="small">
            {[kind && say(kind), dateOf(item) !== date && dateOf(item)].map((part) => part && ` · ${part}`)}
          </span>
        </p>
      </label>
      {brief && (
        <IconButton
          icon="chevron"
          name={say("showAll")}
          of={brief}
          aria-expanded={isWhole}
          flipped={isWhole}
          onClick={() => (unfolded.value = { ...unfolded.value, [id]: !isWhole })}
        />
      )}
      {kind && thumb(true)}
      {kind && thumb(false)}
      {excerpt && <IconButton icon="close" name={say("dismiss")} of={text} onClick={dismiss} />}
      <IconButton
        icon="open"
        name={say("openSource")}
        of={text}
        onClick={() => openSource({ conversation, memory: kind && id })}
      />
    </li>
  );
}
