import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { SyncState } from "../../js/index.ts";
import type { Library } from "../library.ts";
import { language } from "../phrases.ts";
import { useQuery } from "../tasks.ts";
import { words } from "./words.ts";

/** A round that fails changes no record, so nothing announces it. */
const LOOK_MILLIS = 5000;

export function useSyncStatus(library: Library) {
  const looks = useSignal(0);
  useEffect(() => {
    const timer = setInterval(() => looks.value++, LOOK_MILLIS);
    return () => clearInterval(timer);
  }, []);
  return useQuery(() => library.syncStatus(), [looks.value]).answer;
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
