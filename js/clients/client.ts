import { existsSync } from "node:fs";

/** How a client starts the command line: by full paths, since it may have neither the user's PATH nor their folder. */
export interface Launch {
  command: string;
  args: string[];
  /** The store's folder. */
  folder: string;
}

export interface Finding {
  state: "ok" | "off" | "wrong";
  detail: string;
}

/** A program that can use the command line's store. */
export interface Client {
  title: string;
  isPresent(): boolean;
  /** Gives what the user does next. */
  connect(launch: Launch): Promise<string>;
  disconnect(folder: string): Promise<void>;
  examine(folder: string): Promise<Finding>;
}

export const NOT_CONNECTED: Finding = { state: "off", detail: "not connected: `aforesaid setup` connects it" };

/** An update of Node, or a move of the package, takes away what a client was told to run. */
export function examineCommand(words: string[], folder: string): Finding {
  const gone = words.slice(0, 2).find((word) => /^(\/|\w:\\)/.test(word) && !existsSync(word));
  if (gone) return { state: "wrong", detail: `it runs ${gone}, which is gone: run \`aforesaid setup\` again` };
  const store = words.find((_, index) => words[index - 1] === "--store") ?? folder;
  return { state: "ok", detail: store === folder ? "connected" : `connected, but to the store in ${store}` };
}
