// The one import of this page. It belongs to no view, so it goes on while the user looks at what has arrived.

import { signal } from "@preact/signals";
import type { ImportOptions, ImportReport } from "../../js/index.ts";
import { describeFailure, type Failure, type Library } from "../library.ts";
import { MAIN_SCOPE, shownScope } from "../scope.tsx";
import { refresh } from "../tasks.ts";

/** Names the lock that an import holds, and the note that it leaves until it ends. */
const KEY = "aforesaid-import";

/** The files themselves are not kept: they hold the secrets that the store redacts. */
interface Note {
  names: string[];
  scope: string;
  share: number;
}

interface Outcome {
  files: File[];
  report?: ImportReport;
  failure?: Failure;
}

export const importScope = signal(MAIN_SCOPE);
export const running = signal<(Note & { startedAt: number; chats: number; cancel: () => void }) | undefined>(undefined);
export const outcome = signal<Outcome | undefined>(undefined);
/** An import whose page was closed or killed. */
export const interrupted = signal<Note | undefined>(undefined);

export const isImporting = () => running.peek() !== undefined;

// The lock is free only if no other tab is still at it.
navigator.locks.request(KEY, { ifAvailable: true }, (lock) => {
  interrupted.value = (lock && JSON.parse(localStorage.getItem(KEY) ?? "null")) ?? undefined;
  importScope.value = interrupted.value?.scope ?? MAIN_SCOPE;
});

export function dropInterrupted() {
  localStorage.removeItem(KEY);
  interrupted.value = undefined;
}

export async function startImport(library: Library, files: File[], options: Pick<ImportOptions, "passphrase" | "author"> = {}) {
  if (isImporting() || files.length === 0) return;
  const stopper = new AbortController();
  const [names, scope, startedAt] = [files.map(({ name }) => name), importScope.value, Date.now()];

  function onProgress({ share, conversations }: { share: number; conversations: number }) {
    localStorage.setItem(KEY, JSON.stringify({ names, scope, share } satisfies Note));
    running.value = { names, scope, share, startedAt, chats: conversations, cancel: () => stopper.abort() };
  }

  [outcome.value, interrupted.value] = [undefined, undefined];
  onProgress({ share: 0, conversations: 0 });
  const importing = () => library.import(files, { ...options, scope, onProgress, signal: stopper.signal });
  outcome.value = await navigator.locks.request(KEY, { mode: "shared" }, importing).then(
    (report) => ({ files, report }),
    (error) => ({ files, failure: describeFailure(error) }),
  );
  localStorage.removeItem(KEY);
  running.value = undefined;
  // A list narrowed to another scope would show none of what has just arrived.
  if (shownScope.value !== scope) shownScope.value = undefined;
  refresh();
}
