import { createBirpc } from "birpc";
import { AforesaidError, haltOnTrap } from "./errors.ts";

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

type Functions = Record<string, (...args: never[]) => unknown>;

/** Functions as another thread calls them. birpc has such a type, but the package's users do not have birpc. */
type Remote<T> = {
  [Name in keyof T]: T[Name] extends (...args: infer Args) => infer Answer
    ? ((...args: Args) => Promise<Awaited<Answer>>) & { asEvent(...args: Args): void }
    : never;
};

export interface Connection<T> {
  remote: Remote<T>;
  /** Stops the thread. Calls that are under way reject with `error`. */
  end(error: Error): void;
}

/** Answers calls of `functions`, which may grow later. Gives the other end's functions, to be called for no answer. */
export function serve<Events extends object = object>(port: Port, functions: object): Remote<Events> {
  return createBirpc<object, object>(functions, {
    post: port.post,
    on: (receive) => void port.listen(receive),
    resolver:
      (name) =>
      async (...args: never[]) => {
        try {
          return await (functions as Functions)[name]?.(...args);
        } catch (error) {
          return haltOnTrap(error);
        }
      },
    // Cloning an error would drop its code.
    serialize(message) {
      if (!message.e) return message;
      const error = AforesaidError.from(message.e);
      return { ...message, e: { name: error.name, code: error.code, reason: error.reason, message: error.message } };
    },
  }) as Remote<Events>;
}

/** Calls the functions that `thread` serves, and lets it call `events`. */
export function connect<T>(thread: Thread, events: object = {}): Connection<T> {
  const remote = createBirpc<object, object>(events, {
    post: thread.post,
    on: (receive) => void thread.listen(receive),
    timeout: NO_TIMEOUT,
  });
  const end = (error: Error) => {
    remote.$close(error);
    thread.stop();
  };
  return { remote: remote as Remote<T>, end };
}
