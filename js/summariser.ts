import { sender } from "./calls.ts";
import { now } from "./clock.ts";
import type { Context } from "./context.ts";
import { AforesaidError } from "./errors.ts";
import type { Memory, SummaryRequest } from "./wasm/aforesaid.js";

/** A small model on a laptop's processor, with time to load. */
const TIMEOUT_MILLIS = 180_000;
/** How long an endpoint that failed is left alone, and how often a chat is looked at until it has gone quiet. */
const PAUSE_MILLIS = 5 * 60_000;

/** Carries the engine's requests to the endpoint that the user named. Nothing else waits for it. */
export function summariserOwner(context: Context) {
  const call = sender((request) =>
    context.queue.background(() => {
      if (context.closing.aborted) throw new AforesaidError("closed", "this store has been closed");
      return context.engine.call(request, now());
    }),
  );
  let failed: { url: string; at: number } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  context.closing.addEventListener("abort", () => clearTimeout(timer));

  async function ask(request: SummaryRequest): Promise<Memory[]> {
    const response = await post(request, context.closing);
    const { memories, failure: cause } = await call({ finishSummary: { request, response } });
    if (cause) throw failure(request, cause);
    context.wake();
    return memories;
  }

  /** Returns whether anything is left for later. */
  async function askWhatIsDue(): Promise<boolean> {
    while (!context.closing.aborted) {
      const { request, later } = await call("nextSummary");
      if (!request) return later;
      if (request.url === failed?.url && performance.now() - failed.at < PAUSE_MILLIS) return true;
      await ask(request).catch(() => {
        failed = { url: request.url, at: performance.now() };
      });
    }
    return false;
  }

  context.background.after(async () => {
    clearTimeout(timer);
    try {
      const { request, later } = await call("nextSummary");
      if (request ? await context.alone("summariser", askWhatIsDue) : later)
        timer = setTimeout(context.wake, PAUSE_MILLIS);
    } catch (error) {
      if (!context.closing.aborted) throw error;
    }
  });

  return {
    async summarise(conversation: string): Promise<Memory[]> {
      const memories = [];
      for (const request of await call({ summaryRequests: { conversation } })) {
        memories.push(...(await ask(request)));
      }
      return memories;
    },
  };
}

async function post(request: SummaryRequest, closing: AbortSignal): Promise<string> {
  try {
    const response = await fetch(request.url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: request.body,
      // The chat goes to the address that the user named, and to no other.
      redirect: "error",
      credentials: "omit",
      signal: AbortSignal.any([closing, AbortSignal.timeout(TIMEOUT_MILLIS)]),
    });
    if (!response.ok) throw new Error(`it answered ${response.status} ${(await response.text()).slice(0, 200)}`);
    return await response.text();
  } catch (error) {
    const { message, cause } = Object(error);
    throw failure(request, cause?.message || cause?.code || message);
  }
}

const failure = (request: SummaryRequest, cause: string) =>
  new AforesaidError("summariser_failed", `the summariser at ${request.url} failed: ${cause}`);
