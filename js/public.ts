export type { Aforesaid, OpenOptions } from "./api.ts";
export { AforesaidError, type ErrorCode } from "./errors.ts";
export type * from "./files/api.ts";
export type * from "./sync/api.ts";
export type {
  Backlog,
  Binding,
  Chat,
  ChatMessage,
  Checkup,
  Conversation,
  Edit,
  Evidence,
  Forget,
  Forgotten,
  Found,
  HandOff,
  HandOffOptions,
  Kind,
  ListOptions,
  Memory,
  Observed,
  Reason,
  Recall,
  RecallItem,
  RecallOptions,
  RememberOptions,
  Role,
  SearchOptions,
  Settings,
  Status,
  Summary,
  Tier,
} from "./wasm/aforesaid.js";
