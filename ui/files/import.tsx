import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useLibrary } from "../host.ts";
import { Indexing } from "../overview/indexing.tsx";
import { Alert } from "../parts/alert.tsx";
import { bound, Field, submitted } from "../parts/fields.tsx";
import { FilePicker } from "../parts/file-picker.tsx";
import { Icon } from "../parts/icon.tsx";
import { Notice } from "../parts/notice.tsx";
import { Section } from "../parts/section.tsx";
import { ScopePicker } from "../scope.tsx";
import { common, figure, listed, percent } from "../words.ts";
import { droppedFiles } from "./dropped.ts";
import { dropInterrupted, importScope, interrupted, outcome, running, startImport } from "./importing.ts";
import { Questions } from "./questions.tsx";
import { Report } from "./report.tsx";
import { words } from "./words.ts";

/** Before this, an estimate of the time left is mostly noise. */
const SETTLING_MILLIS = 3000;

export function Import() {
  const library = useLibrary();
  const note = interrupted.value;

  function onDrag(event: DragEvent) {
    event.preventDefault();
    if (event.type === "drop" && event.dataTransfer) droppedFiles(event.dataTransfer).then((files) => startImport(library, files));
  }

  return (
    <Section title={words.import}>
      {note && (
        <Notice onClose={dropInterrupted}>
          <p>{words.interrupted(listed(note.names), percent(note.share))}</p>
        </Notice>
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same */}
      <div class="drop" onDragOver={onDrag} onDrop={onDrag}>
        <Icon name="upload" />
        <b>{words.drop}</b>
        <p class="hint">{words.formats}</p>
        <FilePicker
          label={words.choose}
          busy={running.value !== undefined}
          onPick={(files) => startImport(library, files)}
        />
      </div>
      {running.value ? <Progress {...running.value} /> : <ScopePicker scope={importScope} />}
      <div role="status">{outcome.value && <Outcome {...outcome.value} />}</div>
      {outcome.value?.report && <Questions files={outcome.value.files} report={outcome.value.report} />}
      <Indexing />
      <p class="hint">{words.howTo}</p>
    </Section>
  );
}

function Progress({ names, share, startedAt, chats, cancel }: NonNullable<typeof running.value>) {
  const spent = Date.now() - startedAt;
  const left = spent > SETTLING_MILLIS && share > 0 && words.left(duration((spent / share) * (1 - share)));
  const title = words.importing(listed(names));
  return (
    <div class="stack">
      <b>{title}</b>
      <progress aria-label={title} value={share} />
      <div class="row spread">
        <p class="hint">{[percent(share), chats > 0 && common.chats(chats), left].filter(Boolean).join(" · ")}</p>
        <button type="button" onClick={cancel}>
          {common.cancel}
        </button>
      </div>
    </div>
  );
}

/** Rounded up, coarsely, so that it does not flicker. */
function duration(millis: number) {
  const [unit, count] =
    millis > 55_000 ? ["minute", Math.ceil(millis / 60_000)] : ["second", Math.ceil(millis / 5000 || 1) * 5];
  return figure(count, { style: "unit", unit, unitDisplay: "long" });
}

function Outcome({ files, report, failure }: NonNullable<typeof outcome.value>) {
  const library = useLibrary();
  const names = listed(files.map(({ name }) => name));
  if (report) {
    const isPreviewed = ({ name }: File) => report.previews.some((text) => text.name === name || text.name.startsWith(`${name}/`));
    const onClaim = () => startImport(library, files.filter(isPreviewed), { author: "user" });
    const isWaiting = report.previews.length > 0 && !report.id;
    return <Report title={isWaiting ? undefined : words.imported(names)} report={report} onClaim={onClaim} />;
  }
  switch (failure?.code) {
    case "cancelled":
      return (
        <div class="row spread">
          <p>{words.stopped(names)}</p>
          <button type="button" onClick={() => startImport(library, files)}>
            {words.resume}
          </button>
        </div>
      );
    case "passphrase_needed":
    case "wrong_passphrase":
      return (
        <Unlock names={names} onUnlock={(passphrase) => startImport(library, files, { passphrase })}>
          {failure.code === "wrong_passphrase" && <Alert failure={failure} />}
        </Unlock>
      );
    default:
      return <Alert failure={failure} />;
  }
}

interface UnlockProps {
  names: string;
  onUnlock: (passphrase: string) => void;
  children: ComponentChildren;
}

function Unlock({ names, onUnlock, children }: UnlockProps) {
  const passphrase = useSignal("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  return (
    <form class="stack" onSubmit={submitted(() => onUnlock(passphrase.value))}>
      <p>{words.locked(names)}</p>
      {children}
      <Field label={words.passphrase}>
        <input required type="password" autocomplete="current-password" ref={field} {...bound(passphrase)} />
      </Field>
      <button type="submit" class="primary">
        {words.unlock}
      </button>
    </form>
  );
}
