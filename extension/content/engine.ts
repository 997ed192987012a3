// The tab's side of the link to the engine.

import { signal } from "@preact/signals";
import { describeFailure, type Failure } from "../../ui/library.ts";
import { Disconnected, linkToEngine } from "../engine/link.ts";
import { type ChatEvents, type ChatService, overPort } from "../engine/protocol.ts";

/** Goes up whenever asking again may give another answer. */
export const revision = signal(0);

/** The calls whose last attempt failed, so that the strip can say so. A recall that works must not hide a lost save. */
export const failures = signal<Partial<Record<keyof ChatService, Failure>>>({});

const service = linkToEngine<ChatService, ChatEvents>({ changed: () => void revision.value++ }, overPort);

/** Resolves to undefined on failure: nothing of ours may throw into the page. */
export async function ask<Name extends keyof ChatService>(name: Name, ...request: Parameters<ChatService[Name]>) {
  const attempt = async () => (await service()).$call(name, ...(request as never));
  try {
    // Every call is safe to repeat.
    const answer = await attempt().catch((error) =>
      error instanceof Disconnected ? attempt() : Promise.reject(error),
    );
    if (failures.peek()[name]) failures.value = { ...failures.peek(), [name]: undefined };
    return answer as Awaited<ReturnType<ChatService[Name]>>;
  } catch (error) {
    failures.value = { ...failures.peek(), [name]: describeFailure(error) };
    return undefined;
  }
}
