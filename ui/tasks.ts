// Reading from and writing to the library, with the waiting and the failures that every part of the page has to show.

import { signal, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { describeFailure, type Failure } from "./library.ts";

/** Goes up whenever what is on the page may be out of date. */
export const revision = signal(0);

export function refresh() {
  revision.value++;
}

/**
 * Asks again when `inputs` or the library change, and keeps the last answer meanwhile. One question is out at a time,
 * so typing or scrolling builds no queue.
 */
export function useQuery<T>(query: () => Promise<T>, inputs: unknown[]) {
  const state = useSignal<{ answer?: T; failure?: Failure }>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let wanted = true;
    queue.current = queue.current.then(async () => {
      if (!wanted) return;
      state.value = await query().then(
        (answer) => ({ answer }),
        (error) => ({ failure: describeFailure(error) }),
      );
    });
    return () => {
      wanted = false;
    };
  }, [...inputs, revision.value]);
  return state.value;
}

/** Something the user starts. It runs once at a time. */
export function useAction() {
  const state = useSignal<{ busy?: boolean; failure?: Failure }>({});
  async function start(action: () => Promise<unknown>) {
    if (state.value.busy) return;
    state.value = { busy: true };
    try {
      await action();
      state.value = {};
    } catch (error) {
      state.value = { failure: describeFailure(error) };
    }
    refresh();
  }
  return { ...state.value, start };
}

/** Runs `task` at once, and then at most once in `millis`. The last request is never dropped. */
export function throttled(task: () => void, millis: number) {
  let state: "idle" | "resting" | "asked" = "idle";
  return function request() {
    if (state !== "idle") {
      state = "asked";
      return;
    }
    state = "resting";
    task();
    setTimeout(() => {
      const asked = state === "asked";
      state = "idle";
      if (asked) request();
    }, millis);
  };
}
