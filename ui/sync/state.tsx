import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { SyncState } from "../../js/index.ts";
import type { Library } from "../library.ts";
import { Notice } from "../parts/notice.tsx";
import { language } from "../phrases.ts";
import { useQuery } from "../tasks.ts";
import { words } from "./words.ts";

/** A round that fails changes no record, so nothing announces it. */
const LOOK_MILLIS = 5000;

/** With `onlyWhileOn`, it leaves the engine in peace for as long as sync is off. */
export function useSyncStatus(library: Library, onlyWhileOn = false) {
  const looks = useSignal(0);
  const { answer: status } = useQuery(() => library.syncStatus(), [looks.value]);
  const isWatched = !onlyWhileOn || status?.devices !== undefined;
  useEffect(() => {
    const timer = isWatched ? setInterval(() => looks.value++, LOOK_MILLIS) : undefined;
    return () => clearInterval(timer);
  }, [isWatched]);
  return status;
}

/** Says that sync has stopped, to a user who is not looking at Settings. */
export function SyncNotice({ library }: { library: Library }) {
  const link = useSyncStatus(library, true)?.devices;
  if (!link?.failure && !link?.otherPassphrase && !link?.needsUpdate) return null;
  return (
    <Notice warning>
      <p>
        {words.stopped} <a href="#settings">{words.mend}</a>
      </p>
    </Notice>
  );
}

export function LinkState({ link }: { link: SyncState }) {
  const time = link.exchangedAt && new Date(link.exchangedAt);
  const warnings = (["otherPassphrase", "needsUpdate", "clocksDiffer"] as const).filter((warning) => link[warning]);
  return (
    <>
      {time && (
        <p class="hint">
          {words.exchanged(time.toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" }))}
        </p>
      )}
      {link.waiting > 0 && <p class="hint">{words.waiting(link.waiting)}</p>}
      {warnings.map((warning) => (
        <p key={warning} class="notice">
          {words[warning]}
        </p>
      ))}
    </>
  );
}
