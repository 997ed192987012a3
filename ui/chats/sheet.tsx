import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Conversation, Message, Summary } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { handOff } from "../library.ts";
import { MemoryCard } from "../memories/card.tsx";
import { Alert } from "../parts/alert.tsx";
import { Carry } from "../parts/carry.tsx";
import { Dialog, raise } from "../parts/dialog.tsx";
import { into, optionsOf } from "../parts/fields.tsx";
import { Folded } from "../parts/folded.tsx";
import { Section } from "../parts/section.tsx";
import { attempt, toast } from "../parts/toast.tsx";
import { ScopeTag } from "../scope.tsx";
import type { SheetProps } from "../sheets.tsx";
import { useAction, useQuery } from "../tasks.ts";
import { common, roles } from "../words.ts";
import { ChatActions } from "./actions.tsx";
import { keepReply } from "./kept.tsx";
import { SiteLink } from "./site-link.tsx";
import { summaryParts, words } from "./words.ts";

const PAGE = 40;
const MOST_MEMORIES = 100;

export function ChatSheet({ id, around, onClose }: SheetProps & { around: string | undefined }) {
  const library = useLibrary();
  const { answer, failure } = useQuery(() => Promise.all([library.conversation(id), library.settings()]), [id]);
  const [chat, settings] = answer ?? [];
  const summarising = useAction();
  const summarise = async () => toast(words.proposed((await library.summarise(id)).length));

  async function brief() {
    const { text } = await handOff(library, id);
    raise((close) => <Brief text={text} onClose={close} />);
  }

  return (
    <Dialog sheet title={chat?.title || common.untitled} onClose={onClose}>
      <Alert failure={failure ?? summarising.failure} />
      {answer && !chat && <p>{words.absent}</p>}
      {chat && (
        <>
          <div class="row">
            <SiteLink conversation={id} />
            <button type="button" onClick={() => attempt(brief)}>
              {words.handOff}
            </button>
            {settings?.summariser && (
              <button type="button" aria-disabled={summarising.busy} onClick={() => summarising.start(summarise)}>
                {words.summarise}
              </button>
            )}
            <ChatActions ids={[id]} onDone={(forgotten) => forgotten && onClose()} />
            <ScopeTag scope={chat.scope} />
          </div>
          {chat.summary && <ChatSummary summary={chat.summary} />}
          <ChatMemories conversation={id} />
          <Transcript chat={chat} around={around} />
        </>
      )}
    </Dialog>
  );
}

function Brief({ text, onClose }: { text: string; onClose: () => void }) {
  return (
    <Dialog title={words.handOff} onClose={onClose}>
      <div class="row">
        <Carry text={text} look="primary" />
      </div>
      <p class="block said">{text}</p>
    </Dialog>
  );
}

function ChatSummary({ summary }: { summary: Summary }) {
  const parts = optionsOf(summaryParts).filter(([part]) => summary[part].length > 0);
  if (parts.length === 0) return null;
  return (
    <Section title={words.summary}>
      <dl class="facts">
        {parts.map(([part, name]) => (
          <div key={part}>
            <dt>{name}</dt>
            {summary[part].map(({ text }) => (
              <dd key={text} class="said">
                {text}
              </dd>
            ))}
          </div>
        ))}
      </dl>
    </Section>
  );
}

function ChatMemories({ conversation }: { conversation: string }) {
  const library = useLibrary();
  const isOpen = useSignal(false);
  const { answer: memories } = useQuery(
    async () => (isOpen.value ? library.list({ conversation, limit: MOST_MEMORIES }) : undefined),
    [isOpen.value],
  );
  return (
    <details onToggle={({ currentTarget }) => into(isOpen)(currentTarget.open)}>
      <summary>{words.itsMemories}</summary>
      {memories?.length === 0 && <p class="hint">{common.memories(0)}</p>}
      <ul class="rows">
        {memories?.map((memory) => (
          <MemoryCard key={memory.id} memory={memory} />
        ))}
      </ul>
    </details>
  );
}

/** One page of the messages at a time. */
function Transcript({ chat, around }: { chat: Conversation; around: string | undefined }) {
  const library = useLibrary();
  const turnedTo = useSignal<number | undefined>(undefined);
  const list = useRef<HTMLOListElement>(null);
  const place = turnedTo.value === undefined ? { around } : { offset: turnedTo.value };
  const { answer: page, failure } = useQuery(
    () => library.messages(chat.id, { ...place, limit: PAGE }),
    [turnedTo.value],
  );

  useEffect(() => {
    const first = turnedTo.value === undefined ? undefined : list.current?.firstElementChild;
    const target = (first ?? list.current?.querySelector("[aria-current=true]")) as HTMLElement | null | undefined;
    target?.focus({ preventScroll: true });
    target?.scrollIntoView({ block: "start" });
  }, [page?.offset]);

  const turn = (offset: number, label: string) => (
    <button
      type="button"
      onClick={() => {
        turnedTo.value = Math.max(0, offset);
      }}
    >
      {label}
    </button>
  );

  return (
    <Section title={words.messages}>
      <Alert failure={failure} />
      {page && page.offset > 0 && turn(page.offset - PAGE, words.earlier)}
      <ol class="transcript" ref={list}>
        {page?.messages.map((message) => (
          <Turn key={message.key} message={message} scope={chat.scope} around={around} />
        ))}
      </ol>
      {page && page.offset + PAGE < page.total && turn(page.offset + PAGE, words.later)}
    </Section>
  );
}

function Turn({ message, scope, around }: { message: Message; scope: string; around: string | undefined }) {
  const { key, alias, role, speaker, text } = message;
  return (
    <li class={role} tabIndex={-1} aria-current={around !== undefined && [key, alias].includes(around)}>
      <b>{speaker ?? roles[role]}</b>
      {text ? <Folded text={text} length={3000} /> : <p class="hint">{words.notKept}</p>}
      {text && role === "assistant" && (
        <div class="row small">
          <Carry text={text} look="quiet" />
          <button type="button" class="quiet" onClick={() => keepReply(text, scope)}>
            {words.keep}
          </button>
        </div>
      )}
    </li>
  );
}
