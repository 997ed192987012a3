// Reading from and writing to the library, with the waiting and the failures that every part of the page has to show.

import { signal, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { describeFailure, type Failure, type Library } from "./library.ts";

/** Goes up whenever what is on the page may be out of date. */
const revision = signal(0);

export function refresh() {
  revision.value++;
}

/** What was written is found by meaning only once it is embedded, so the page looks again then. */
export function refreshAfterWrite(library: Library) {
  refresh();
  library.idle().then(refresh, refresh);
}

/** Asks again when `inputs` or the library change. One question is out at a time, so typing builds no queue. */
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
  }
  return { ...state.value, start };
}
