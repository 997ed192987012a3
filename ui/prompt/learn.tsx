import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Author, ImportReport } from "../../js/index.ts";
import { Questions } from "../files/questions.tsx";
import { Report } from "../files/report.tsx";
import { useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { bound, Field, submitted } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { reveal } from "../scope.tsx";
import { useAction } from "../tasks.ts";
import { words } from "./words.ts";

export function Learn({ scope }: { scope: string }) {
  const library = useLibrary();
  const text = useSignal("");
  const report = useSignal<ImportReport | undefined>(undefined);
  const today = new Date().toLocaleDateString("sv");
  const day = useSignal(today);
  const author = useRef<Author>("unknown");
  const { start, busy, failure } = useAction();

  async function learn(whose: Author) {
    author.current = whose;
    report.value = undefined;
    const at = day.value === today ? undefined : noonOf(day.value);
    report.value = await library.import(new Blob([text.value], { type: "text/plain" }), { scope, author: whose, at });
    reveal(scope);
    // What waits for the user's answer stays in the box.
    if (report.value.previews.length + report.value.bars.length === 0) [text.value, day.value] = ["", today];
  }

  return (
    <Section title={words.learn} hint={words.learnHint}>
      <form class="stack" onSubmit={submitted(() => start(() => learn("unknown")))}>
        <textarea required rows={3} aria-label={words.conversation} placeholder={words.example} {...bound(text)} />
        <div class="row bottom">
          <Field label={words.when}>
            <input required type="date" max={today} {...bound(day)} />
          </Field>
          <button type="submit" aria-disabled={busy}>
            {words.read}
          </button>
        </div>
      </form>
      <div role="status">
        {report.value && (
          <Report report={report.value} onClaim={() => start(() => learn("user"))}>
            <Questions report={report.value} onLifted={() => start(() => learn(author.current))} />
          </Report>
        )}
      </div>
      <Alert failure={failure} />
    </Section>
  );
}

/** With the user's offset on that day, so that it is shown as the same date. */
function noonOf(day: string) {
  const zone = new Date(`${day}T12:00`).toLocaleString("en", { timeZoneName: "longOffset" });
  return `${day}T12:00:00${zone.match(/[+-]\d\d:\d\d/)?.[0] ?? "Z"}`;
}
