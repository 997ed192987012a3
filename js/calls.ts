// Each call's arguments and result are declared in `src/wasm/request.rs`.

import { toJson } from "./json.ts";
import type { Answers, Request } from "./wasm/aforesaid.js";

type AnswerTo<Sent extends Request> = Answers[(Sent extends string ? Sent : keyof Sent) & keyof Answers];

export type Send = <Sent extends Request>(request: Sent) => Promise<AnswerTo<Sent>>;

/** Refuses a call on a closed store, and gives every failure its code. */
export type Guard = <T>(call: () => Promise<T>) => Promise<T>;

/** Gives types to a function that carries a request's JSON to the engine. */
export function sender(carry: (json: string) => Promise<unknown>): Send {
  return async <Sent extends Request>(request: Sent) => (await carry(toJson(request))) as AnswerTo<Sent>;
}
