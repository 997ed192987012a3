// A model pack of the user's own is kept in a cache, from which the service worker serves it.

import { open } from "../js/index.ts";
import { Alert } from "../ui/parts/alert.tsx";
import { FilePicker } from "../ui/parts/file-picker.tsx";
import { useAction } from "../ui/tasks.ts";
import { isCached } from "./offline.ts";
import { words } from "./words.ts";

const KEY = "aforesaid-pack";

/** The pack's address, which is also its cache's name. */
export const ownPack = localStorage.getItem(KEY) ?? undefined;

// Two tabs with different models would each undo the other's index.
addEventListener("storage", ({ key }) => key === KEY && location.reload());

async function switchTo(pack: string | undefined) {
  if (pack) localStorage.setItem(KEY, pack);
  else localStorage.removeItem(KEY);
  if (ownPack) await caches.delete(ownPack);
  location.reload();
}

async function adopt(files: File[]) {
  const pack = new URL(`packs/${crypto.randomUUID()}/`, location.href).href;
  try {
    const cache = await caches.open(pack);
    for (const file of files) await cache.put(pack + encodeURIComponent(file.name), new Response(file));
    const trial = await open({ store: ":memory:", model: pack });
    await trial.ready().finally(trial.close);
  } catch (error) {
    await caches.delete(pack);
    throw error;
  }
  await switchTo(pack);
}

export function ModelChoice() {
  const { start, busy, failure } = useAction();
  if (!isCached()) return null;
  return (
    <>
      <p class="hint">{words.packHint}</p>
      <div class="row">
        <FilePicker label={words.choosePack} busy={busy} onPick={(files) => start(() => adopt(files))} />
        {ownPack && (
          <button type="button" onClick={() => start(() => switchTo(undefined))}>
            {words.defaultPack}
          </button>
        )}
      </div>
      <Alert failure={failure} />
    </>
  );
}
