import { useSignal } from "@preact/signals";
import { WORDS } from "../about.tsx";
import { byChat } from "../groups.ts";
import type { SourcedItem } from "../library.ts";
import { Section } from "../parts/section.tsx";
import { language } from "../phrases.ts";
import { openChat, openMemory } from "../sheets.tsx";
import { reasons, words } from "./words.ts";

interface Actions {
  action: string;
  onAct: (item: SourcedItem) => void;
}

interface Props extends Actions {
  title: string;
  items: SourcedItem[];
  onLeaveOutChat?: (chat: string) => void;
}

/** A time keeps the offset that it was said in, so this is the date that the block shows. */
const dateOf = ({ at }: SourcedItem) => at?.slice(0, 10) ?? WORDS[language.value].undated;

const whyOf = ({ reason, words: shared }: SourcedItem) =>
  reason === "words" ? words.matched(shared.join(words.comma)) : reasons[reason];

/** Lines under the chat that they come from. */
export function Items({ title, items, onLeaveOutChat, ...actions }: Props) {
  if (items.length === 0) return null;
  const about = WORDS[language.value];
  return (
    <Section title={title}>
      {byChat(items).map(([chat, lines]) => {
        const [{ id, source }, date] = [lines[0], dateOf(lines[0])];
        const heading = `chat-of-${id}`;
        return (
          <div key={chat} class="from-chat">
            <div class="row spread">
              <h3 id={heading}>
                {source.isClaudes ? about.claudes : source.isNote ? about.notes : source.title || about.untitled}{" "}
                <span>{date}</span>
              </h3>
              {chat && onLeaveOutChat && (
                <button type="button" class="quiet" aria-describedby={heading} onClick={() => onLeaveOutChat(chat)}>
                  {words.leaveOutChat}
                </button>
              )}
            </div>
            <ul class="rows" aria-labelledby={heading}>
              {lines.map((item) => (
                <Line key={item.id} item={item} groupDate={date} {...actions} />
              ))}
            </ul>
          </div>
        );
      })}
    </Section>
  );
}

function Line({ item, groupDate, action, onAct }: { item: SourcedItem; groupDate: string } & Actions) {
  const { id, kind, excerpt, brief, conversation } = item;
  const isWhole = useSignal(false);
  const [about, date, name] = [WORDS[language.value], dateOf(item), `item-${id}`];
  const open = () => (kind ? openMemory(id) : openChat(conversation));
  return (
    <li>
      <div class="summary">
        <button type="button" class="opener said" id={name} onClick={open}>
          {!kind && <span class="speaker">{about[excerpt ? (`${excerpt.role}Said` as const) : "summary"]}</span>}
          {(!isWhole.value && brief) || (excerpt?.quote ?? item.text)}
        </button>
        <div class="small-print">
          <span class="why">{whyOf(item)}</span>
          <p class="about">
            {kind && <span class="kind">{about.kinds[kind]}</span>}
            {date !== groupDate && <span>{date}</span>}
          </p>
          {brief && (
            <button
              type="button"
              class="link"
              aria-expanded={isWhole.value}
              aria-describedby={name}
              onClick={() => {
                isWhole.value = !isWhole.value;
              }}
            >
              {words.showAll}
            </button>
          )}
        </div>
      </div>
      <button type="button" class="quiet" aria-describedby={name} onClick={() => onAct(item)}>
        {action}
      </button>
    </li>
  );
}
