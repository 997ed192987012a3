import type { Aforesaid } from "../js/index.ts";
import type { Library } from "../ui/library.ts";
import { Alert } from "../ui/parts/alert.tsx";
import { language } from "../ui/phrases.ts";
import { prompt } from "../ui/prompt/view.tsx";
import { knownScopes, SAMPLE_PREFIX, shownScope } from "../ui/scope.tsx";
import { useAction } from "../ui/tasks.ts";
import { SAMPLES } from "./samples.ts";
import { words } from "./words.ts";

const DAY_MILLIS = 86_400_000;

export const sampleScope = () => knownScopes().find((scope) => scope.startsWith(SAMPLE_PREFIX));

async function addSample(library: Pick<Aforesaid, "observe" | "configure">) {
  const { chats } = SAMPLES[language.value];
  // An account of its own, so that nothing of it is suggested elsewhere. The engine knows it by its name, and its chats by their ids.
  const scope = SAMPLE_PREFIX + Date.now();
  await library.configure({ scopeNames: { [scope]: words.sample } });
  for (const [daysAgo, title, ...turns] of chats) {
    const messages = turns.map((text, index) => ({
      role: index % 2 ? ("assistant" as const) : ("user" as const),
      text,
      at: new Date(Date.now() - daysAgo * DAY_MILLIS + index * 60_000).toISOString(),
    }));
    await library.observe({ id: `sample-${crypto.randomUUID()}`, title, scope, messages });
  }
  focusOn(scope);
}

/** Shows the sample alone, with a prompt that it answers. */
export function focusOn(sample: string) {
  shownScope.value = sample;
  prompt.value ||= SAMPLES[language.value].question;
}

/** Adds the sample, or removes it. */
export function SampleButton({ library, look }: { library: Library; look?: string }) {
  const { start, busy, failure } = useAction();
  const scope = sampleScope();
  // On the page, the library is the whole engine.
  const change = () => (scope ? library.forget({ scope }) : addSample(library as Aforesaid));
  return (
    <>
      <button type="button" class={look} aria-disabled={busy} onClick={() => start(change)}>
        {scope ? words.removeSample : words.addSample}
      </button>
      <Alert failure={failure} />
    </>
  );
}
