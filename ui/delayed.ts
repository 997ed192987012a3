// Forgetting cannot be taken back, so it waits a few seconds, in which it can be called off. What waits
// is noted in localStorage, by id alone: it happens even if the page is closed first.

import { computed, signal } from "@preact/signals";
import type { Forgotten } from "../js/index.ts";
import { describeFailure, type Library } from "./library.ts";
import { attempt, toast, UNDO_MILLIS, withdrawToast } from "./parts/toast.tsx";
import { type Job, noted, PREFIX, type Step } from "./waiting.ts";

const jobs = signal(noted());
/** The jobs that began in this tab. */
const own = new Set<string>();

/** The ids of the memories and chats that are about to be forgotten. */
export const doomed = computed(() => {
  const steps = [...jobs.value.values()].flatMap((job) => job.steps);
  return new Set<string>(steps.flatMap((step) => Object.values(step.forget)));
});

/** The last forgetting, if it could not reach all. */
export const aftermath = signal<Forgotten[]>([]);

export function delay(library: Library, steps: Step[], saying: string) {
  const key = PREFIX + crypto.randomUUID();
  const job: Job = { due: Date.now() + UNDO_MILLIS, steps };
  localStorage.setItem(key, JSON.stringify(job));
  own.add(key);
  watch(library);
  toast(saying, () => strike(key), key);
}

/** Takes up what this page, another tab or an earlier visit has left waiting. */
export function resumeDelayed(library: Library) {
  addEventListener("storage", () => watch(library));
  // The extension's engine outlives its panel, and would go on recalling the memory until the panel was next opened.
  // There is no time to wait for a lock, and forgetting twice does no harm.
  addEventListener("pagehide", () => {
    const steps = [...own].flatMap((key) => noted().get(key)?.steps ?? []);
    perform(library, steps);
  });
  watch(library);
}

/** A backup must not hold what the user has just asked to forget. */
export async function finishDelayed(library: Library) {
  await Promise.all([...noted().keys()].map((key) => run(library, key)));
}

function watch(library: Library) {
  jobs.value = noted();
  for (const [key, { due }] of jobs.value) {
    setTimeout(() => attempt(() => run(library, key)), Math.min(due - Date.now(), UNDO_MILLIS));
  }
}

function strike(key: string) {
  localStorage.removeItem(key);
  jobs.value = noted();
}

/** Under a lock, since every tab sees the job. */
function run(library: Library, key: string) {
  return navigator.locks.request(key, async () => {
    const job = noted().get(key);
    if (!job) return;
    withdrawToast(key);
    try {
      await perform(library, job.steps);
    } finally {
      strike(key);
    }
  });
}

async function perform(library: Library, steps: Step[]) {
  const outcomes = await Promise.all(
    steps.map(async (step) => {
      try {
        return [await library.forget(step.forget)];
      } catch (error) {
        // It went with an earlier step, or just before the page was closed.
        if (describeFailure(error).code !== "not_found") throw error;
      }
      return [];
    }),
  );
  const unreached = outcomes.flat().filter(({ sentTo }) => sentTo.length > 0);
  if (unreached.length > 0) aftermath.value = unreached;
}
