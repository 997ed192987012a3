// What the extension asks of the native messaging host: the files of one folder, in pieces, as base64.

import type { Listing } from "../folder.ts";

export const HOST_NAME = "aforesaid";

/** A browser drops a host that sends a message of over 1 MB, and base64 adds a third. */
export const PIECE_BYTES = 512 * 1024;

export interface HostService {
  list(): Promise<Listing>;
  /** A piece that is short is the last. */
  read(name: string, offset: number): Promise<string>;
  /** The file appears with the last piece. */
  write(name: string, piece: string, isLast: boolean): Promise<void>;
  remove(name: string): Promise<void>;
}

export interface HostEvents {
  /** Somebody has written to the folder. */
  changed(): void;
}
