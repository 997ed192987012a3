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
import { ImportedProfile } from "../profile/after-import.tsx";
import { ScopePicker } from "../scope.tsx";
import { common, figure, percent } from "../words.ts";
import {
  dropInterrupted,
  importAgain,
  importScope,
  interrupted,
  type Outcome,
  outcomes,
  queued,
  running,
  startImport,
} from "./importing.ts";
import { isOf, named, namesOf, titleOf } from "./names.ts";
import { Questions } from "./questions.tsx";
import { Report } from "./report.tsx";
import { words } from "./words.ts";

/** Before this, an estimate of the time left is mostly noise. */
const SETTLING_MILLIS = 3000;

/** A file that is dropped on it is taken by `useDropping`, as anywhere in the window. */
export function Import() {
  const library = useLibrary();
  const note = interrupted.value;
  return (
    <>
      <Section title={words.import}>
        {note && (
          <Notice onClose={dropInterrupted}>
            <p>{words.interrupted(named(note.names), percent(note.share))}</p>
          </Notice>
        )}
        <div class="drop">
          <Icon name="upload" />
          <b>{words.drop}</b>
          <p class="hint">{words.formats}</p>
          <FilePicker label={words.choose} onPick={(files) => startImport(library, files)} />
        </div>
        {running.value ? <Progress {...running.value} /> : <ScopePicker scope={importScope} />}
        <div class="stack" role="status">
          {queued.value.length > 0 && <p>{words.queued(named(namesOf(queued.value.flatMap(({ files }) => files))))}</p>}
          {outcomes.value.map((outcome) => (
            <Ended key={outcome} outcome={outcome} />
          ))}
        </div>
        <Indexing />
        {!running.value && !outcomes.value.some(({ report }) => report) && <p class="hint">{words.howTo}</p>}
      </Section>
      <ImportedProfile />
    </>
  );
}

function Progress({ names, share, startedAt, chats, cancel }: NonNullable<typeof running.value>) {
  const spent = Date.now() - startedAt;
  const left = spent > SETTLING_MILLIS && share > 0 && words.left(duration((spent / share) * (1 - share)));
  const title = words.importing(named(names));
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

function Ended({ outcome }: { outcome: Outcome }) {
  const library = useLibrary();
  const { files, report, failure } = outcome;
  const names = named(namesOf(files));
  if (report) {
    const previewed = files.filter((file) => report.previews.some(({ name }) => isOf(file, name)));
    const onClaim = () => importAgain(library, outcome, { files: previewed, author: "user" });
    return (
      <Report title={titleOf(files, report)} report={report} onClaim={onClaim}>
        <Questions report={report} onLifted={() => importAgain(library, outcome)} />
      </Report>
    );
  }
  switch (failure?.code) {
    case "cancelled":
      return (
        <div class="row spread">
          <p>{words.stopped(names)}</p>
          <button type="button" onClick={() => importAgain(library, outcome)}>
            {words.resume}
          </button>
        </div>
      );
    case "passphrase_needed":
    case "wrong_passphrase":
      return (
        <Unlock names={names} onUnlock={(passphrase) => importAgain(library, outcome, { passphrase })}>
          {failure.code === "wrong_passphrase" && <Alert failure={failure} />}
        </Unlock>
      );
    default:
      return <Alert failure={failure} lead={words.notImported(names)} />;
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
