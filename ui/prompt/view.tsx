import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { RecallItem } from "../../js/index.ts";
import { doomed } from "../delayed.ts";
import { useLibrary } from "../host.ts";
import { recallWithSources } from "../library.ts";
import { Alert } from "../parts/alert.tsx";
import { Carry } from "../parts/carry.tsx";
import { bound, Field } from "../parts/fields.tsx";
import { ViewTitle } from "../parts/view.tsx";
import { MAIN_SCOPE, ownScope, ScopePicker, shownScope } from "../scope.tsx";
import { useQuery } from "../tasks.ts";
import { Items } from "./items.tsx";
import { Learn } from "./learn.tsx";
import { words } from "./words.ts";

/** Kept while another view is open. */
export const prompt = signal("");

const UNTOUCHED = { include: [] as string[], exclude: [] as string[], excludeConversations: [] as string[] };

export function TryPrompt() {
  const library = useLibrary();
  const scope = useSignal(shownScope.value ?? MAIN_SCOPE);
  const picked = useSignal(UNTOUCHED);
  const { include, exclude, excludeConversations } = picked.value;
  const leftOut = exclude.length + excludeConversations.length;
  useEffect(() => {
    picked.value = UNTOUCHED;
  }, [prompt.value, scope.value]);
  const { answer: recall, failure } = useQuery(
    async () =>
      prompt.value.trim()
        ? recallWithSources(library, prompt.value, { scope: scope.value, ...picked.value })
        : undefined,
    [prompt.value, scope.value, picked.value, doomed.value],
  );

  function leaveOut({ id }: RecallItem) {
    picked.value = { ...picked.value, include: include.filter((other) => other !== id), exclude: [...exclude, id] };
  }

  function leaveOutChat(chat: string) {
    picked.value = { ...picked.value, excludeConversations: [...excludeConversations, chat] };
  }

  function add({ id }: RecallItem) {
    picked.value = { ...picked.value, include: [...include, id] };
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
        <ScopePicker scope={scope} forReading />
      </div>
      <div class="row spread">
        <p class="hint" role="status">
          {status()}
        </p>
        {leftOut > 0 && (
          <button
            type="button"
            class="link"
            onClick={() => {
              picked.value = { ...UNTOUCHED, include };
            }}
          >
            {words.putBack(leftOut)}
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
      {recall && (
        <Items
          title={words.why}
          items={recall.items}
          action={words.leaveOut}
          onAct={leaveOut}
          onLeaveOutChat={leaveOutChat}
        />
      )}
      {recall && <Items title={words.nearMisses} items={recall.suggestions} action={words.add} onAct={add} />}
      <Learn scope={ownScope(scope.value)} />
    </>
  );
}
