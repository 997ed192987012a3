import { useSignal } from "@preact/signals";
import type { Author, ImportReport } from "../../js/index.ts";
import { Report } from "../files/report.tsx";
import { useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { bound, submitted } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { useAction } from "../tasks.ts";
import { words } from "./words.ts";

export function Learn({ scope }: { scope: string }) {
  const library = useLibrary();
  const text = useSignal("");
  const report = useSignal<ImportReport | undefined>(undefined);
  const { start, busy, failure } = useAction();

  async function learn(author: Author) {
    report.value = undefined;
    report.value = await library.import(new Blob([text.value], { type: "text/plain" }), { scope, author });
    if (report.value.previews.length === 0) text.value = "";
  }

  return (
    <Section title={words.learn} hint={words.learnHint}>
      <form class="stack" onSubmit={submitted(() => start(() => learn("unknown")))}>
        <textarea required rows={3} aria-label={words.conversation} placeholder={words.example} {...bound(text)} />
        <button type="submit" aria-disabled={busy}>
          {words.read}
        </button>
      </form>
      <div role="status">{report.value && <Report report={report.value} onClaim={() => start(() => learn("user"))} />}</div>
      <Alert failure={failure} />
    </Section>
  );
}
