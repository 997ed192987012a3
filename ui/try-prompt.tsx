import { useSignal } from "@preact/signals";
import { type Library, recallWithSources, type SourcedRecall } from "./library.ts";
import { Alert } from "./parts/alert.tsx";
import { Section } from "./parts/section.tsx";
import { RecalledItem } from "./recalled-item.tsx";
import { MAIN_SCOPE, ScopePicker } from "./scope.tsx";
import { useAction, useQuery } from "./tasks.ts";
import { language, words } from "./words/index.ts";

export function TryPrompt({ library, scopes }: { library: Library; scopes: string[] }) {
  const prompt = useSignal("");
  const scope = useSignal(MAIN_SCOPE);
  const { answer: recall, failure } = useQuery(
    async () => (prompt.value.trim() ? recallWithSources(library, prompt.value, { scope: scope.value }) : undefined),
    [prompt.value, scope.value],
  );

  function status() {
    if (!recall) return words.value.promptHint;
    return recall.block ? words.value.recalled(recall.items.length, recall.tokens) : words.value.nothingRecalled;
  }

  return (
    <Section title={words.value.tryPrompt}>
      <textarea
        rows={2}
        aria-label={words.value.tryPrompt}
        placeholder={words.value.promptExample}
        value={prompt.value}
        onInput={(event) => {
          prompt.value = event.currentTarget.value;
        }}
      />
      <ScopePicker scope={scope} scopes={scopes} />
      <p class="hint" role="status">
        {status()}
      </p>
      {recall?.block && <Block recall={recall} />}
      <Alert failure={failure} />
    </Section>
  );
}

function Block({ recall: { block, items } }: { recall: SourcedRecall }) {
  const copied = useSignal("");
  const copying = useAction();
  const copy = async () => {
    await navigator.clipboard.writeText(block);
    copied.value = block;
  };
  return (
    <>
      <figure class="block said" aria-label={words.value.block}>
        {block}
      </figure>
      <button type="button" class="primary" aria-live="polite" onClick={() => copying.start(copy)}>
        {copied.value === block ? words.value.copied : words.value.copy}
      </button>
      <Alert failure={copying.failure} />
      <details>
        <summary>{words.value.sources}</summary>
        <ul class="recalled">
          {items.map((item) => (
            <RecalledItem key={item.id} item={item} language={language.value} />
          ))}
        </ul>
      </details>
    </>
  );
}
