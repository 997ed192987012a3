import type * as core from "./wasm/aforesaid.js";

type Send = <T>(request: core.Request) => Promise<T>;

/** What the plugin and the command line ask about Claude Code. It follows that program, so it is no stable API. */
export function claudeCodeApi(read: Send, write: Send) {
  return {
    answerPrompt: (turn: core.HookTurn) => read<core.HookAnswer>({ answerPrompt: turn }),
    keepPrompt: (turn: core.HookTurn, sent: string) => write<void>({ keepPrompt: { turn, sent } }),
    keepReply: (turn: core.HookTurn) => write<void>({ keepReply: turn }),
    noteCompaction: (turn: core.HookTurn) => write<void>({ noteCompaction: turn }),
    repository: (place: core.Workplace, changes: core.RepositoryChanges = {}) =>
      write<core.Repository>({ repository: { place, changes } }),
  };
}
