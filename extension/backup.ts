// The weekly backup's settings and record, which the background keeps and the pages show.

import type { Library } from "../ui/library.ts";

export const HOUR = 3_600_000;
export const WEEK = 7 * 24 * HOUR;
/** With this many memories or chats, there is something to lose. */
const WORTH_KEEPING = { memories: 5, chats: 20 };

export interface BackupRecord {
  enabled: boolean;
  /** The user wants no backup, and no reminder. */
  declined?: boolean;
  /** When the strip last asked. */
  remindedAt?: number;
  /** The downloads that are still kept, newest first. */
  files: { id: number; at: number; path: string }[];
  /** The last attempt, unless it worked. */
  failure?: { at: number; code: string | undefined; message: string };
}

export const BACKUP_KEY = "backup";
export const BACKUP_PERMISSION = { permissions: ["downloads"] } satisfies chrome.permissions.Permissions;

export async function readBackupRecord(): Promise<BackupRecord> {
  const stored = await chrome.storage.local.get<{ [BACKUP_KEY]?: BackupRecord }>(BACKUP_KEY);
  return stored[BACKUP_KEY] ?? { enabled: false, files: [] };
}

export async function changeBackupRecord(changes: Partial<BackupRecord>) {
  await chrome.storage.local.set({ [BACKUP_KEY]: { ...(await readBackupRecord()), ...changes } });
}

/** A time in the future is from a clock that was wrong, and must not put anything off. */
export const isWithin = (span: number, at = 0) => Math.abs(Date.now() - at) < span;

/** Whether the store is worth keeping, and sync keeps no other copy of it. */
export async function isOnlyCopy(library: Library) {
  const { devices, local } = await library.syncStatus();
  if (devices || local) return false;
  const [memories, chats] = await Promise.all([library.count(), library.chats({ limit: 1 })]);
  return memories >= WORTH_KEEPING.memories || chats.total >= WORTH_KEEPING.chats;
}
