import { counted } from "../language.ts";

export const en = {
  name: "Aforesaid",
  tagline: "Long-term memory for Claude that stays on this device.",
  language: "Language",
  starting: "Starting…",
  store: {
    page: "This page keeps its own memories in this browser, apart from the extension’s. Nothing is uploaded.",
    extension: "These are the memories that the extension uses on claude.ai. Removing the extension deletes them.",
  },
  scope: "Scope",
  scopeName: (account: string | undefined, project: string | undefined) =>
    [account ? `Account ${account}` : "Main account", project && `Project ${project}`].filter(Boolean).join(" / "),

  memories: "Memories",
  search: "Search memories",
  show: "Show",
  statuses: {
    active: "In use",
    pending: "To confirm",
    superseded: "Replaced",
    archived: "Archived",
    dismissed: "Dismissed",
  },
  shown: (count: number) => `${counted(count, "memory", "memories")} shown`,
  reading: (count: number) => `Looking for memories: ${counted(count, "message")} to go.`,
  indexing: (count: number) => `Indexing by meaning: ${counted(count, "passage")} to go.`,
  more: "Show more",
  empty: {
    page: "No memories yet. Import your Claude history, or add a note.",
    extension: "No memories yet. Tell Claude what you decide or prefer, import your history, or add a note.",
  },
  noneHere: "None of these.",
  noMatch: "No memory matches.",
  core: "Offered to every new chat",
  quote: "You said",
  confirm: "Confirm",
  forget: "Forget",
  forgetWarning: "This erases it from this device, and cannot be undone.",
  alreadySent: (count: number) => `It was sent in ${counted(count, "chat")}, and stays there:`,
  lookalikes: "These say something like it, and are still stored:",
  untitled: "untitled chat",
  forgetMemory: "Forget this memory",
  forgetChat: "Forget its whole chat",
  keep: "Keep",
  forgotten: "Forgotten.",

  note: "Add a note",
  noteExample: "We use Python 3.12",
  add: "Add",
  added: "Remembered.",

  tryPrompt: "Try a prompt",
  promptExample: "Which Python do we use?",
  promptHint: "See what would go in front of it, and copy that into any assistant.",
  nothingRecalled: "Nothing would be added to this prompt.",
  recalled: (count: number, tokens: number) =>
    `${counted(count, "memory", "memories")}, about ${counted(tokens, "token")}`,
  block: "The block",
  sources: "Sources",
  copy: "Copy",
  copied: "Copied",

  import: "Import",
  importHint:
    "In Claude, choose Settings, Privacy, Export data. Unzip what you are sent, and pick conversations.json. A backup works too.",
  chooseFile: "Choose a file",
  importing: (name: string) => `Importing ${name}…`,
  imported: (name: string, chats: number, messages: number) =>
    `New from ${name}: ${counted(chats, "chat")} and ${counted(messages, "message")}.`,
  nothingNew: (name: string) => `Nothing in ${name} is new.`,
  noProjects: "Claude’s exports do not say which Project a chat was in, so their chats start outside any Project.",
  skipped: (count: number) => `${count} skipped`,

  backup: "Backup",
  backupHint: "Everything, chats included, in one open file that you can import again.",
  download: "Export a backup",

  failed: "That did not work.",
  failures: {
    invalid_argument: "That was not accepted.",
    invalid_file: "This file cannot be imported.",
    not_found: "That is no longer here.",
    limit_exceeded: "That is too large.",
    model_unavailable: "The model could not be loaded.",
    storage_failed: "The browser could not store that. Check the free space on this device.",
    store_damaged: "The stored memories are damaged.",
    store_busy: "Another tab is busy with these memories. Try again.",
  },
};
