import { createBirpc } from "birpc";
import { AforesaidError } from "./errors.ts";

/** One end of a channel between threads. */
export interface Port {
  post(message: unknown): void;
  listen(receive: (message: unknown) => void): void;
}

export interface Thread extends Port {
  onCrash(handle: (cause: string) => void): void;
  stop(): void;
}

/** Calls between threads may take as long as an import does. */
const NO_TIMEOUT = -1;

export function serve(port: Port, functions: object): void {
  createBirpc(functions, {
    post: port.post,
    on: port.listen,
    // Cloning an error would drop its code.
    serialize(message) {
      if (!message.e) return message;
      const error = AforesaidError.from(message.e);
      return { ...message, e: { name: error.name, code: error.code, message: error.message } };
    },
  });
}

/** The functions that `thread` serves. Calls reject, rather than hang, once it has crashed or been stopped. */
export function connect<Functions extends object>(thread: Thread) {
  const remote = createBirpc<Functions>({}, { post: thread.post, on: thread.listen, timeout: NO_TIMEOUT });
  const end = (error: AforesaidError) => {
    remote.$close(error);
    thread.stop();
  };
  thread.onCrash((cause) => end(new AforesaidError("internal", `a worker failed: ${cause}`)));
  return { remote, stop: () => end(new AforesaidError("closed", "this store has been closed")) };
}
