import type { Port, Thread } from "../rpc.ts";

interface Endpoint {
  postMessage(message: unknown): void;
  addEventListener(type: "message", listener: (event: MessageEvent) => void): void;
}

export function portOf(endpoint: Endpoint): Port {
  return {
    post: (message) => endpoint.postMessage(message),
    listen: (receive) => endpoint.addEventListener("message", (event) => receive(event.data)),
  };
}

export function threadOf(worker: Worker): Thread {
  return {
    ...portOf(worker),
    onCrash: (handle) =>
      worker.addEventListener("error", (event) => handle(event.message ?? "its script did not load")),
    stop: () => worker.terminate(),
  };
}
