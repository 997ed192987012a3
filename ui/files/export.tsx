import { useSignal } from "@preact/signals";
import type { ExportFormat } from "../../js/index.ts";
import { finishDelayed } from "../delayed.ts";
import { useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { bound, Field, into, Radios, submitted, Toggle } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { useAction } from "../tasks.ts";
import { download } from "./download.ts";
import { formatHints, formats, words } from "./words.ts";

const ENDINGS: Record<ExportFormat, string> = { jsonl: "jsonl", markdown: "md", notes: "txt" };

export function Export() {
  const library = useLibrary();
  const format = useSignal<ExportFormat>("jsonl");
  const wantsLock = useSignal(false);
  const [passphrase, again] = [useSignal(""), useSignal("")];
  const { start, busy, failure } = useAction();
  const locks = format.value === "jsonl" && wantsLock.value;

  async function save() {
    const name = `aforesaid-${new Date().toLocaleDateString("sv")}.${ENDINGS[format.value]}${locks ? ".age" : ""}`;
    const options = { format: format.value, passphrase: locks ? passphrase.value : undefined };
    await finishDelayed(library);
    download(await library.export(options), name);
  }

  return (
    <Section title={words.export}>
      <form class="stack" onSubmit={submitted(() => start(save))}>
        <Radios label={words.format} value={format.value} names={formats} hints={formatHints} onChange={into(format)} />
        {format.value === "jsonl" && <Toggle label={words.encrypt} checked={locks} onChange={into(wantsLock)} />}
        {locks && (
          <>
            <div class="row fields">
              <Field label={words.passphrase}>
                <input required type="password" autocomplete="new-password" {...bound(passphrase)} />
              </Field>
              <Field label={words.again}>
                <input
                  required
                  type="password"
                  autocomplete="new-password"
                  ref={(field) => field?.setCustomValidity(again.value === passphrase.value ? "" : words.differs)}
                  {...bound(again)}
                />
              </Field>
            </div>
            <p class="hint">{words.noRecovery}</p>
          </>
        )}
        <div class="row">
          <button type="submit" class="primary" aria-disabled={busy}>
            {words.download}
          </button>
          <p class="hint" role="status">
            {busy && words.preparing}
          </p>
        </div>
        <Alert failure={failure} />
      </form>
    </Section>
  );
}
