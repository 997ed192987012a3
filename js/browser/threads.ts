import type { Port } from "../rpc.ts";
import type { OwnerThread } from "../supervisor.ts";

const NOT_LOADED =
  "its worker's script did not load. It must be served from this origin, and Vite before version 8 needs " +
  '"aforesaid" in optimizeDeps.exclude';

interface Endpoint {
  postMessage(message: unknown): void;
  addEventListener(type: "message", listener: (event: MessageEvent) => void): void;
}

export function portOf(endpoint: Endpoint): Port {
  return {
    post: (message) => endpoint.postMessage(message),
    listen: (receive) => endpoint.addEventListener("message", ({ data }) => data.lifeline || receive(data)),
  };
}

/** A worker that dies fires no event, but its locks are released. Call this in the worker. */
export function holdLifeline(): void {
  // Only a secure context has locks.
  if (!navigator.locks) return;
  const lifeline = `aforesaid-worker:${crypto.randomUUID()}`;
  navigator.locks.request(lifeline, () => new Promise(() => postMessage({ lifeline }))).catch(() => {});
}

export function threadOf(worker: Worker): OwnerThread {
  const stopped = new AbortController();
  const { signal } = stopped;
  const stop = () => {
    stopped.abort();
    worker.terminate();
  };
  return {
    ...portOf(worker),
    onCrash(handle) {
      worker.addEventListener("error", (event) => {
        // Otherwise it would also be this thread's uncaught error.
        event.preventDefault();
        handle(event.message ?? NOT_LOADED);
      });
      worker.addEventListener("message", ({ data: { lifeline } }) => {
        if (lifeline) navigator.locks.request(lifeline, { signal }, () => handle("its worker died")).catch(() => {});
      });
    },
    stop,
    kill: stop,
  };
}
