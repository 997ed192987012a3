import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { SyncState } from "../../js/index.ts";
import { folderOf } from "../../js/sync/folder.ts";
import { SHORTEST_PASSPHRASE } from "../../js/sync/places.ts";
import type { Library } from "../library.ts";
import { Alert } from "../parts/alert.tsx";
import { bound, Field, submitted } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { useAction, useQuery } from "../tasks.ts";
import { LinkState, useSyncStatus } from "./state.tsx";
import { words } from "./words.ts";

/** Only this holds a passphrase to check one against. A backup's name starts as our files' do. */
const KEY_FILE = /^aforesaid-key-[\da-f]{8}/i;
const ACCESS = { mode: "readwrite" } as const;

// Only Chromium has these.
declare const showDirectoryPicker: ((options: typeof ACCESS) => Promise<Handle>) | undefined;
interface Handle extends FileSystemDirectoryHandle {
  queryPermission(access: typeof ACCESS): Promise<PermissionState>;
  requestPermission(access: typeof ACCESS): Promise<PermissionState>;
}

/** `children` say what to do in a browser that cannot open a folder. */
export function SyncSection({ library, children }: { library: Library; children?: ComponentChildren }) {
  const status = useSyncStatus(library);
  return (
    <Section title={words.title} hint={words.hint}>
      {typeof showDirectoryPicker === "undefined"
        ? (children ?? <p>{words.unsupported}</p>)
        : status && (status.devices ? <On library={library} link={status.devices} /> : <Off library={library} />)}
    </Section>
  );
}

function Off({ library }: { library: Library }) {
  const chosen = useSignal<{ folder: Handle; isNew: boolean } | undefined>(undefined);
  const [passphrase, again] = [useSignal(""), useSignal("")];
  const { start, busy, failure } = useAction();

  async function choose() {
    const folder = await showDirectoryPicker?.(ACCESS).catch((error: DOMException) => {
      if (error.name !== "AbortError") throw error;
    });
    if (!folder) return;
    const names = Object.keys(await folderOf(folder).list());
    chosen.value = { folder, isNew: !names.some((name) => KEY_FILE.test(name)) };
  }

  const alert = (
    <Alert failure={failure} lead={failure?.code === "wrong_passphrase" ? words.wrongPassphrase : words.failed} />
  );
  if (!chosen.value) {
    return (
      <>
        <div class="row">
          <button type="button" onClick={() => start(choose)}>
            {words.choose}
          </button>
        </div>
        {alert}
      </>
    );
  }
  const { folder, isNew } = chosen.value;
  const secret = { type: "password", required: true, minLength: SHORTEST_PASSPHRASE } as const;
  const differ = isNew && again.value !== passphrase.value;
  const turnOn = () => start(() => library.startSync({ folder, passphrase: passphrase.value }));
  return (
    <form class="stack" onSubmit={submitted(turnOn)}>
      <p>{(isNew ? words.isNew : words.isInUse)(folder.name)}</p>
      <Field label={words.passphrase}>
        <input {...secret} autocomplete={isNew ? "new-password" : "current-password"} {...bound(passphrase)} />
      </Field>
      {isNew && (
        <Field label={words.again}>
          <input
            {...secret}
            autocomplete="new-password"
            {...bound(again)}
            ref={(input) => input?.setCustomValidity(differ ? words.differ : "")}
          />
        </Field>
      )}
      <div class="row">
        <button type="submit" class="primary" aria-disabled={busy}>
          {busy ? words.syncing : words.turnOn}
        </button>
        <button type="button" class="quiet" disabled={busy} onClick={() => (chosen.value = undefined)}>
          {words.cancel}
        </button>
      </div>
      {alert}
    </form>
  );
}

function On({ library, link }: { library: Library; link: SyncState }) {
  const folder = link.folder as Handle | undefined;
  const { answer: access } = useQuery(async () => folder?.queryPermission(ACCESS), [link]);
  const { start, busy, failure } = useAction();
  const needsLeave = access === "prompt" || access === "denied";

  async function syncNow() {
    if (!needsLeave || (await folder?.requestPermission(ACCESS)) === "granted") await library.sync();
  }

  return (
    <>
      <p class={needsLeave ? "notice" : undefined}>
        {needsLeave ? words.needsLeave : words.through(folder?.name ?? "")}
      </p>
      <LinkState link={link} />
      <div class="row">
        <button type="button" aria-disabled={busy} onClick={() => start(syncNow)}>
          {busy ? words.syncing : needsLeave ? words.allow : words.syncNow}
        </button>
        <button type="button" class="quiet" onClick={() => start(() => library.stopSync())}>
          {words.turnOff}
        </button>
      </div>
      {!needsLeave && <Alert failure={failure ?? link.failure} lead={words.failed} />}
    </>
  );
}
