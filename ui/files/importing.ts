// The imports of this page, one at a time. They belong to no view, so they go on while the user looks at what has arrived.

import { signal } from "@preact/signals";
import type { ImportOptions, ImportReport } from "../../js/index.ts";
import { describeFailure, type Failure, type Library } from "../library.ts";
import { MAIN_SCOPE, reveal } from "../scope.tsx";
import { refresh } from "../tasks.ts";
import { namesOf } from "./names.ts";

/** Names the lock that an import holds, and the note that it leaves until it ends. */
const KEY = "aforesaid-import";

/** The files themselves are not kept: they hold the secrets that the store redacts. */
interface Note {
  names: string[];
  scope: string;
  share: number;
}

interface Job extends Pick<ImportOptions, "passphrase" | "author"> {
  files: File[];
  scope: string;
}

export interface Outcome extends Job {
  report?: ImportReport;
  failure?: Failure;
}

export const importScope = signal(MAIN_SCOPE);
export const running = signal<(Note & { startedAt: number; chats: number; cancel: () => void }) | undefined>(undefined);
export const queued = signal<Job[]>([]);
/** Of the last import, and of those that ran just before it. */
export const outcomes = signal<Outcome[]>([]);
/** An import whose page was closed or killed. */
export const interrupted = signal<Note | undefined>(undefined);

let working: Promise<void> | undefined;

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

export function startImport(library: Library, files: File[]) {
  if (files.length === 0) return;
  if (!working) outcomes.value = [];
  enqueue(library, { files, scope: importScope.value });
}

/** Runs an import again with the user's answer. The report of what it did store stays, so that it can be undone. */
export function importAgain(library: Library, earlier: Outcome, answer: Partial<Job> = {}) {
  const { report, failure: _, ...job } = earlier;
  const settled = report && (answer.author ? { previews: [] } : { bars: [], previews: [] });
  const files = job.files.filter((file) => !answer.files?.includes(file));
  const kept = report?.id ? [{ ...earlier, files, report: { ...report, ...settled } }] : [];
  outcomes.value = outcomes.value.flatMap((outcome) => (outcome === earlier ? kept : [outcome]));
  enqueue(library, { ...job, ...answer });
}

/** Resolves when no import is writing any more. */
export async function abandonImports() {
  queued.value = [];
  running.value?.cancel();
  await working;
  outcomes.value = [];
}

function enqueue(library: Library, job: Job) {
  queued.value = [...queued.value, job];
  working ??= work(library);
}

async function work(library: Library) {
  for (let [job] = queued.value; job; [job] = queued.value) {
    queued.value = queued.value.slice(1);
    const outcome = await run(library, job);
    outcomes.value = [...outcomes.value, outcome];
    reveal(job.scope);
    refresh();
  }
  [working, running.value] = [undefined, undefined];
}

async function run(library: Library, job: Job): Promise<Outcome> {
  const stopper = new AbortController();
  const { files, ...options } = job;
  const [names, scope, startedAt] = [namesOf(files), job.scope, Date.now()];

  function onProgress({ share, conversations }: { share: number; conversations: number }) {
    localStorage.setItem(KEY, JSON.stringify({ names, scope, share } satisfies Note));
    running.value = { names, scope, share, startedAt, chats: conversations, cancel: () => stopper.abort() };
  }

  try {
    interrupted.value = undefined;
    onProgress({ share: 0, conversations: 0 });
    const importing = () => library.import(files, { ...options, onProgress, signal: stopper.signal });
    return { ...job, report: await navigator.locks.request(KEY, { mode: "shared" }, importing) };
  } catch (error) {
    return { ...job, failure: describeFailure(error) };
  } finally {
    localStorage.removeItem(KEY);
  }
}
