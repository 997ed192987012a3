import { useSignal } from "@preact/signals";
import type { Library } from "./library.ts";
import { Alert } from "./parts/alert.tsx";
import { Section } from "./parts/section.tsx";
import { MAIN_SCOPE, ScopePicker } from "./scope.tsx";
import { refreshAfterWrite, useAction } from "./tasks.ts";
import { words } from "./words/index.ts";

export function AddNote({ library, scopes }: { library: Library; scopes: string[] }) {
  const text = useSignal("");
  const scope = useSignal(MAIN_SCOPE);
  const added = useSignal(false);
  const adding = useAction();

  function add(event: Event) {
    event.preventDefault();
    adding.start(async () => {
      const note = text.value;
      await library.remember(note, { scope: scope.value });
      // The user may already be writing the next one.
      if (text.value === note) text.value = "";
      added.value = true;
      refreshAfterWrite(library);
    });
  }

  return (
    <Section title={words.value.note}>
      <form class="row" onSubmit={add}>
        <input
          required
          aria-label={words.value.note}
          autocomplete="off"
          placeholder={words.value.noteExample}
          value={text.value}
          onInput={(event) => {
            text.value = event.currentTarget.value;
            added.value = false;
          }}
        />
        <ScopePicker scope={scope} scopes={scopes} />
        <button type="submit">{words.value.add}</button>
      </form>
      <p class="hint" role="status">
        {added.value && words.value.added}
      </p>
      <Alert failure={adding.failure} />
    </Section>
  );
}
