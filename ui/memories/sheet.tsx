import type { Edit, Evidence, Memory } from "../../js/index.ts";
import { SiteLink } from "../chats/site-link.tsx";
import { useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Choice, Field, optionsOf, Toggle } from "../parts/fields.tsx";
import { excerpt, Marked, type Ranges } from "../parts/marked.tsx";
import { Section } from "../parts/section.tsx";
import { attempt } from "../parts/toast.tsx";
import { knownScopes } from "../scope.tsx";
import { openChat, type SheetProps } from "../sheets.tsx";
import { useQuery } from "../tasks.ts";
import { common, kinds, roles, tiers } from "../words.ts";
import { MemoryActions } from "./actions.tsx";
import { SmallPrint, useSource } from "./card.tsx";
import { changesTo } from "./changes.ts";
import { Timeline } from "./timeline.tsx";
import { Topic } from "./topic.tsx";
import { doubtOf, whyKept, words } from "./words.ts";
import { rewordMemory } from "./writing.tsx";

const CONTEXT_LENGTH = 300;

export function MemorySheet({ id, onClose }: SheetProps) {
  const library = useLibrary();
  const { answer: memory, failure } = useQuery(() => library.get(id), [id]);
  return (
    <Dialog sheet title={words.memory} onClose={onClose}>
      <Alert failure={failure} />
      {memory && <Details memory={memory} onClose={onClose} />}
    </Dialog>
  );
}

function Details({ memory, onClose }: { memory: Memory; onClose: () => void }) {
  const library = useLibrary();
  const changes = changesTo(library);
  const { answer: actions = [] } = useQuery(() => library.actions(memory.id), [memory.id]);
  const edit = (edit: Edit) => attempt(() => changes.edit(memory, edit));
  const source = useSource(memory);
  const evidence = memory.evidence.at(-1);
  return (
    <>
      <div>
        <p class="said lead">{memory.text}</p>
        <SmallPrint memory={memory} source={source} />
      </div>
      <p class="hint">{whyKept(memory)}</p>
      {memory.toVerify && <p class="notice said">{doubtOf(memory)}</p>}
      <div class="row">
        <button type="button" onClick={() => rewordMemory(memory)}>
          {common.edit}
        </button>
        <MemoryActions memories={[memory]} onDone={(forgotten) => forgotten && onClose()} />
      </div>
      <div class="row fields">
        <Field label={words.kind}>
          <Choice value={memory.kind} options={optionsOf(kinds)} onChange={(kind) => edit({ kind })} />
        </Field>
        <Field label={words.use}>
          <Choice value={memory.tier} options={optionsOf(tiers)} onChange={(tier) => edit({ tier })} />
        </Field>
      </div>
      {knownScopes().length > 1 && (
        <Toggle
          label={words.accountWide}
          checked={memory.accountWide}
          onChange={(accountWide) => edit({ accountWide })}
        />
      )}
      <Topic memory={memory} actions={actions} />
      {evidence && source && !source.isNote && !source.isClaudes && <Context evidence={evidence} />}
      <Section title={words.history}>
        <Timeline memory={memory} actions={actions} />
      </Section>
    </>
  );
}

/** The quote in its message, between that message's neighbours. Where their text is no longer kept, the quote alone. */
function Context({ evidence: { conversation, message, quote } }: { evidence: Evidence }) {
  const library = useLibrary();
  const { answer } = useQuery(() => library.messages(conversation, { around: message, limit: 3 }), [message]);
  const messages = answer?.messages.filter(({ text }) => text) ?? [];
  const start = messages.find(({ key }) => key === message)?.text.indexOf(quote) ?? -1;
  const ranges: Ranges = start < 0 ? [] : [[start, start + quote.length]];
  return (
    <Section title={words.source}>
      {start < 0 && <blockquote class="said">{quote}</blockquote>}
      <ol class="transcript">
        {messages.map(({ key, role, speaker, text }) => (
          <li key={key} class={role}>
            <b>{speaker ?? roles[role]}</b>
            <p class="said">
              <Marked {...excerpt(text, CONTEXT_LENGTH + quote.length, key === message ? ranges : [])} />
            </p>
          </li>
        ))}
      </ol>
      <div class="row">
        <button type="button" onClick={() => openChat(conversation, message)}>
          {words.readChat}
        </button>
        <SiteLink conversation={conversation} />
      </div>
    </Section>
  );
}
