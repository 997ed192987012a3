import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { ImportReport } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { Section } from "../parts/section.tsx";
import { refreshAfterWrite, useAction } from "../tasks.ts";
import { words } from "../words/index.ts";

/** The whole file is checked before it is stored, which is much the quicker part. */
const CHECKING_SHARE = 0.1;

export function Import() {
  const library = useLibrary();
  const picker = useRef<HTMLInputElement>(null);
  const name = useSignal("");
  const done = useSignal(0);
  const report = useSignal<ImportReport | undefined>(undefined);
  const importing = useAction();

  async function importFile(file: File) {
    [name.value, done.value, report.value] = [file.name, 0, undefined];
    try {
      report.value = await library.import(file, {
        onProgress: ({ phase, bytes, totalBytes }) => {
          const share = bytes / totalBytes;
          done.value = phase === "checking" ? share * CHECKING_SHARE : CHECKING_SHARE + share * (1 - CHECKING_SHARE);
        },
      });
    } finally {
      refreshAfterWrite(library);
    }
  }

  return (
    <Section title={words.value.import}>
      <p class="hint">{words.value.importHint}</p>
      <input
        hidden
        type="file"
        ref={picker}
        onChange={({ currentTarget: input }) => {
          const file = input.files?.[0];
          if (file) importing.start(() => importFile(file));
          // So that picking the same file again is a change.
          input.value = "";
        }}
      />
      <button type="button" aria-disabled={importing.busy} onClick={() => importing.busy || picker.current?.click()}>
        {words.value.chooseFile}
      </button>
      {importing.busy && <progress aria-label={words.value.import} value={done.value} />}
      <div role="status">
        {importing.busy && <p>{words.value.importing(name.value)}</p>}
        {report.value && <Outcome name={name.value} report={report.value} />}
      </div>
      <Alert failure={importing.failure} />
    </Section>
  );
}

function Outcome({ name, report: { conversations, messages, skipped } }: { name: string; report: ImportReport }) {
  const anything = conversations + messages > 0;
  return (
    <>
      <p>{anything ? words.value.imported(name, conversations, messages) : words.value.nothingNew(name)}</p>
      {conversations > 0 && <p class="hint">{words.value.noProjects}</p>}
      {skipped.length > 0 && (
        <details>
          <summary>{words.value.skipped(skipped.length)}</summary>
          <ul>
            {skipped.map(({ name, reason }) => (
              <li key={name}>
                {name}: <span lang="en">{reason}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
