// The rule for every worker that crashes: it is replaced, and the background work that it had is tried again, one item
// at a time. An item that crashes a worker a second time is set aside. A caller's own call fails, and is not repeated.

import { AforesaidError } from "./errors.ts";

/** What a call gets when its thread panics or dies. */
export class Crash extends AforesaidError {
  constructor(cause: string) {
    super("internal", `the engine crashed, and is started afresh for the next call: ${cause}`);
  }
}

/** Background work crashed the thread, so the calls under way had not begun. */
export class JobCrash extends Crash {}

/** The crashes of background work since it last finished a job. It outlives the thread. */
export interface CrashHistory {
  count: number;
  cause: string;
  /** The next item crashed a job in which it was alone, and is yet to be set aside. */
  isNextAtFault: boolean;
}

/** What a crashing thread tells the one that replaces it. */
export interface CrashReport {
  inJob: boolean;
  history?: CrashHistory;
}
