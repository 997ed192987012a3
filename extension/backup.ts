// The weekly backup's settings and record, which the background keeps and the pages show.

export interface BackupRecord {
  enabled: boolean;
  /** The downloads that are still kept, newest first. */
  files: { id: number; at: number; path: string }[];
  /** The last attempt, unless it worked. */
  failure?: { at: number; message: string };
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
