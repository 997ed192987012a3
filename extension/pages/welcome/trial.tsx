// A first try. It has an engine of its own, in RAM, so that an example never turns up among the user's memories.

import { useSignal } from "@preact/signals";
import { type Aforesaid, open } from "../../../js/index.ts";
import { Alert } from "../../../ui/parts/alert.tsx";
import { bound, Field, submitted, useDraft } from "../../../ui/parts/fields.tsx";
import { Section } from "../../../ui/parts/section.tsx";
import { useAction } from "../../../ui/tasks.ts";
import { words } from "./words.ts";

async function outcomeOf(scratch: Aforesaid, said: string, asked: string) {
  await scratch.observe({ id: "earlier", messages: [{ role: "user", text: said }] });
  await scratch.idle();
  const [{ block }, kept] = await Promise.all([scratch.recall(asked), scratch.count()]);
  return { block, kept, asked };
}

export function Trial() {
  const [said, asked] = [useDraft(words.saidExample), useDraft(words.askedExample)];
  const outcome = useSignal<Awaited<ReturnType<typeof outcomeOf>> | undefined>(undefined);
  const { start, busy, failure } = useAction();

  async function run() {
    outcome.value = undefined;
    const scratch = await open({ store: ":memory:" });
    outcome.value = await outcomeOf(scratch, said.value, asked.value).finally(scratch.close);
  }

  return (
    <Section title={words.trial} hint={words.trialHint}>
      <form class="stack" onSubmit={submitted(() => start(run))}>
        <Field label={words.said}>
          <input required {...bound(said)} />
        </Field>
        <Field label={words.asked}>
          <input required {...bound(asked)} />
        </Field>
        <button type="submit" aria-disabled={busy}>
          {words.run}
        </button>
      </form>
      <div role="status">
        {busy && <p class="hint">{words.running}</p>}
        {outcome.value?.block === "" && <p>{outcome.value.kept > 0 ? words.unrelated : words.nothingKept}</p>}
        {outcome.value?.block && (
          <p class="block said">
            <span class="added">{outcome.value.block.trimEnd()}</span>
            {`\n\n${outcome.value.asked}`}
          </p>
        )}
      </div>
      <Alert failure={failure} />
    </Section>
  );
}
