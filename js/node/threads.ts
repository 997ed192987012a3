import { type MessagePort, Worker } from "node:worker_threads";
import type { Port } from "../rpc.ts";

/** Not written out in `new URL`: a server's bundler would take the files beside this one for assets. */
export const HERE = import.meta.url;

export function startWorker(file: string): Worker {
  // The parent's flags, such as --input-type, may not suit a worker.
  return new Worker(new URL(file, HERE), { execArgv: [] });
}

export function portOf(endpoint: MessagePort | Worker): Port {
  return { post: (message) => endpoint.postMessage(message), listen: (receive) => endpoint.on("message", receive) };
}

/** Gives a function that stops watching. */
export function onDeath(worker: Worker, handle: (cause: string) => void): () => void {
  const failed = (error: Error) => handle(error.message);
  const exited = (status: number) => handle(`its worker exited with status ${status}`);
  worker.on("error", failed).on("exit", exited);
  return () => worker.off("error", failed).off("exit", exited);
}
