import type { Send } from "./calls.ts";
import type * as core from "./wasm/aforesaid.js";

/** What the plugin and the command line ask about Claude Code. It follows that program, so it is no stable API. */
export function claudeCodeApi(send: Send) {
  return {
    answerPrompt: (turn: core.HookTurn) => send({ answerPrompt: turn }),
    keepPrompt: (turn: core.HookTurn, sent: string) => send({ keepPrompt: { turn, sent } }),
    keepReply: (turn: core.HookTurn) => send({ keepReply: turn }),
    noteCompaction: (turn: core.HookTurn) => send({ noteCompaction: turn }),
    repository: (place: core.Workplace, changes: core.RepositoryChanges = {}) =>
      send({ repository: { place, changes } }),
  };
}
