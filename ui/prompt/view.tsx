import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { RecallItem } from "../../js/index.ts";
import { About } from "../about.tsx";
import { openChat } from "../chats/sheet.tsx";
import { useLibrary } from "../host.ts";
import { recallWithSources, type SourcedRecall } from "../library.ts";
import { openMemory } from "../memories/sheet.tsx";
import { Alert } from "../parts/alert.tsx";
import { Carry } from "../parts/carry.tsx";
import { bound, Field } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { attempt } from "../parts/toast.tsx";
import { ViewTitle } from "../parts/view.tsx";
import { language } from "../phrases.ts";
import { ScopePicker, useTargetScope } from "../scope.tsx";
import { useQuery } from "../tasks.ts";
import { Learn } from "./learn.tsx";
import { words } from "./words.ts";

/** Kept while another view is open. */
export const prompt = signal("");

export function TryPrompt() {
  const library = useLibrary();
  const scope = useTargetScope();
  const picked = useSignal<{ include: string[]; exclude: string[] }>({ include: [], exclude: [] });
  const { include, exclude } = picked.value;
  useEffect(() => {
    picked.value = { include: [], exclude: [] };
  }, [prompt.value, scope.value]);
  const { answer: recall, failure } = useQuery(
    async () =>
      prompt.value.trim()
        ? recallWithSources(library, prompt.value, { scope: scope.value, ...picked.value })
        : undefined,
    [prompt.value, scope.value, picked.value],
  );

  function leaveOut({ id }: RecallItem) {
    picked.value = { include: include.filter((other) => other !== id), exclude: [...exclude, id] };
  }

  async function add({ id, reason }: RecallItem) {
    if (reason === "pending") await library.confirm(id);
    picked.value = { include: [...include, id], exclude };
  }

  function status() {
    if (!recall) return words.hint;
    return recall.block ? words.recalled(recall.items.length, recall.tokens) : words.nothing;
  }

  return (
    <>
      <ViewTitle title={words.title} />
      <div class="row fields">
        <Field label={words.prompt}>
          <textarea rows={2} {...bound(prompt)} />
        </Field>
        <ScopePicker scope={scope} />
      </div>
      <div class="row spread">
        <p class="hint" role="status">
          {status()}
        </p>
        {exclude.length > 0 && (
          <button
            type="button"
            class="link"
            onClick={() => {
              picked.value = { include, exclude: [] };
            }}
          >
            {words.putBack(exclude.length)}
          </button>
        )}
        {recall?.block && <Carry text={recall.block} look="primary" />}
      </div>
      <Alert failure={failure} />
      {recall?.block && (
        <figure class="block said" aria-label={words.block}>
          {recall.block}
        </figure>
      )}
      {recall && <Items title={words.why} items={recall.items} action={() => words.leaveOut} onAct={leaveOut} />}
      {recall && (
        <Items
          title={words.nearMisses}
          items={recall.suggestions}
          action={({ reason }) => (reason === "pending" ? words.confirmAndAdd : words.add)}
          onAct={(item) => attempt(() => add(item))}
        />
      )}
      <Learn scope={scope.value} />
    </>
  );
}

interface ItemsProps {
  title: string;
  items: SourcedRecall["items"];
  action: (item: RecallItem) => string;
  onAct: (item: RecallItem) => void;
}

function Items({ title, items, action, onAct }: ItemsProps) {
  if (items.length === 0) return null;
  const open = ({ id, kind, conversation }: RecallItem) => (kind ? openMemory(id) : openChat(conversation));
  return (
    <Section title={title}>
      <ul class="rows">
        {items.map((item) => (
          <li key={item.id}>
            <div class="summary">
              <button type="button" class="opener said" id={`item-${item.id}`} onClick={() => open(item)}>
                {item.text}
              </button>
              <div class="small-print">
                <span class="why">{item.why}</span>
                <About kind={item.kind} at={item.at} source={item.source} language={language.value} />
              </div>
            </div>
            <button type="button" class="quiet" aria-describedby={`item-${item.id}`} onClick={() => onAct(item)}>
              {action(item)}
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
