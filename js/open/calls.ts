// The API over HTTP, as `ui/served/remote.ts` calls it. An export is its bytes, and any other answer is lines of JSON.

import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { check } from "../errors.ts";
import { type Aforesaid, AforesaidError } from "../public.ts";

/** News is a change or an import's progress. The last line has one of the other two. */
export interface Line {
  news?: unknown;
  result?: unknown;
  error?: Pick<AforesaidError, "code" | "message">;
}

/** The store's life is the command's business. */
const WITHHELD = ["close", "keepSynced"];

export async function answer(memory: Aforesaid, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const send = (line: Line) => void response.write(`${JSON.stringify(line)}\n`);
  const gone = new AbortController();
  response.setHeader("content-type", "application/jsonl").on("close", () => gone.abort());
  try {
    const result = await call(memory, request, (news) => send({ news }), gone.signal);
    if (result instanceof Blob) {
      return await pipeline(result.stream(), response.setHeader("content-type", "application/octet-stream"));
    }
    send({ result });
  } catch (error) {
    const { code, message } = AforesaidError.from(error);
    send({ error: { code, message } });
  }
  response.end();
}

async function call(memory: Aforesaid, request: IncomingMessage, tell: (news: unknown) => void, signal: AbortSignal) {
  const name = request.url?.slice(1) ?? "";
  if (name === "onChange") {
    const stop = memory.onChange(tell);
    return new Promise((ended) => signal.addEventListener("abort", () => ended(stop())));
  }
  if (name === "import") {
    const headers = { "content-type": request.headers["content-type"] ?? "" };
    const form = await new Response(Readable.toWeb(request) as ReadableStream, { headers }).formData();
    const options = JSON.parse(String(form.get("options")));
    return memory.import(form.getAll("file") as File[], { ...options, onProgress: tell, signal });
  }
  const method = Object.entries(memory).find(([own]) => own === name && !WITHHELD.includes(name))?.[1];
  check(typeof method === "function", `there is no call named ${name}`);
  return (method as (...args: unknown[]) => unknown)(...((await json(request)) as unknown[]));
}
