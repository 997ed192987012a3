// "Ask Claude to summarise": the request, and what becomes of the reply to it.

import { say } from "./assets.ts";
import { draft } from "./composer.ts";
import { ask } from "./engine.ts";
import { notify } from "./notices.ts";
import type { PageMessage } from "./transcript.ts";
import { fill } from "./writing.ts";

/** The user may add to the request or reword its end. */
export function isSummaryRequest(text: string) {
  const opening = say("summaryRequest").slice(0, 24);
  return opening !== "" && text.includes(opening);
}

/** Gives whether the request is in the prompt box. */
export async function requestSummary() {
  return isSummaryRequest(draft.value) || fill(say("summaryRequest"));
}

/** Claude's words are not the user's, so they wait for review. */
export async function proposeSummary([request, reply]: PageMessage[], conversation: string, scope: string) {
  if (!request || !reply || !isSummaryRequest(request.text)) return;
  const proposed = await ask("propose", reply.text, { conversation, scope });
  if (proposed) notify({ text: proposed.length > 0 ? say("proposed", proposed.length) : say("nothingProposed") });
}
