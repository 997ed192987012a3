import { type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Library } from "./library.ts";

export type Slot = ComponentType<{ library: Library }>;

/** What differs between the page, the extension and `aforesaid open`. */
export interface Host {
  kind: "page" | "extension" | "computer";
  /** Puts text in the box of the open chat. Without it, text can only be copied. */
  insert?(text: string): Promise<unknown>;
  /** Asks for leave to call an address, in answer to a click. */
  allow?(url: string): Promise<boolean>;
  /** A view of the open chat, which comes first. */
  thisChat?: Slot;
  /** Above every view. */
  banner?: Slot;
  /** In place of the list of memories, while the store is empty. */
  welcome?: Slot;
  /** Sections of Settings. */
  settings?: Slot;
  /** The folder of the model in use, if it is not "model/". */
  pack?: string;
  /** Under the model's name in Settings. */
  model?: Slot;
  /** A section after Export. */
  backups?: Slot;
}

export const Surroundings = createContext<{ library: Library; host: Host }>(undefined as never);

export const useLibrary = () => useContext(Surroundings).library;
export const useHost = () => useContext(Surroundings).host;
