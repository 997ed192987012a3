import type { Failure } from "../library.ts";
import { words } from "../words/index.ts";

/** What went wrong in the user's language, then the engine's own account of the cause. */
export function Alert({ failure }: { failure: Failure | undefined }) {
  if (!failure) return null;
  const known: Record<string, string> = words.value.failures;
  return (
    <p class="alert" role="alert">
      <b>{known[failure.code ?? ""] ?? words.value.failed}</b>
      <span lang="en">{failure.message}</span>
    </p>
  );
}
