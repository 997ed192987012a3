import type { ErrorReason } from "./wasm/aforesaid.js";

export type ErrorCode =
  | "invalid_argument"
  | "invalid_file"
  | "passphrase_needed"
  | "wrong_passphrase"
  | "not_found"
  | "limit_exceeded"
  | "model_unavailable"
  | "storage_failed"
  | "store_damaged"
  | "store_busy"
  | "summariser_failed"
  | "sync_failed"
  | "cancelled"
  | "closed"
  | "internal";

/** What every call rejects with. `code` and `reason` are stable; `message` names the cause in English. */
export class AforesaidError extends Error {
  override name = "AforesaidError";
  readonly code: ErrorCode;
  /** Narrows the code, for a failure that a person can mend. */
  readonly reason: ErrorReason | undefined;

  constructor(code: ErrorCode, message: string, reason?: ErrorReason) {
    super(message);
    this.code = code;
    this.reason = reason;
  }

  /** Keeps the code of an error from Rust or from another thread, and gives any other `fallback`. */
  static from(error: unknown, fallback: ErrorCode = "internal"): AforesaidError {
    const { name, code, reason, message = String(error) }: Partial<AforesaidError> = Object(error);
    return name === "AforesaidError" && code
      ? new AforesaidError(code, message, reason)
      : new AforesaidError(fallback, message);
  }
}

export function check(condition: boolean, expectation: string): asserts condition {
  if (!condition) throw new AforesaidError("invalid_argument", expectation);
}

/**
 * After a panic or any other trap, the wasm instance cannot be trusted. So a trap is left uncaught, which gets this
 * thread replaced, and whatever was waiting for the result goes no further. Any other error is thrown on.
 */
export function haltOnTrap(error: unknown): Promise<never> {
  if (!(error instanceof WebAssembly.RuntimeError)) throw error;
  queueMicrotask(() => {
    throw error;
  });
  return new Promise(() => {});
}
