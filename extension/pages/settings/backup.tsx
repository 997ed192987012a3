import { signal } from "@preact/signals";
import { useLibrary } from "../../../ui/host.ts";
import { Alert } from "../../../ui/parts/alert.tsx";
import { Notice } from "../../../ui/parts/notice.tsx";
import { Section } from "../../../ui/parts/section.tsx";
import { attempt } from "../../../ui/parts/toast.tsx";
import { language, phrases } from "../../../ui/phrases.ts";
import { useAction, useQuery } from "../../../ui/tasks.ts";
import {
  BACKUP_PERMISSION,
  type BackupRecord,
  changeBackupRecord,
  isOnlyCopy,
  readBackupRecord,
} from "../../backup.ts";

const words = phrases({
  title: ["Weekly backup", "每周备份", "每週備份"],
  hint: [
    "Removing the extension deletes its memories. Once a week it can write everything, unencrypted, to the Aforesaid folder in your downloads. It keeps the newest three files, and what you forget stays in them until they are replaced.",
    "卸载扩展会删除其中的记忆。它可以每周把全部内容（不加密）写入“下载”里的 Aforesaid 文件夹，并保留最新的三份。你忘记的内容会留在这些文件里，直到它们被替换。",
    "移除擴充功能會刪除其中的記憶。它可以每週把全部內容（不加密）寫入「下載」裡的 Aforesaid 資料夾，並保留最新的三份。你忘記的內容會留在這些檔案裡，直到它們被取代。",
  ],
  turnOn: ["Back up every week", "每周自动备份", "每週自動備份"],
  turnOff: ["Stop backing up", "停止备份", "停止備份"],
  retry: ["Try again", "重试", "再試一次"],
  refused: [
    "The browser was not allowed to save downloads.",
    "没有获得保存下载文件的许可。",
    "沒有取得儲存下載檔案的權限。",
  ],
  onlyCopy: [
    "Your memories are only in this browser, and removing the extension would delete them. A weekly backup puts an unencrypted copy in your downloads.",
    "你的记忆只存在这个浏览器里，卸载扩展就会丢失。每周备份会在“下载”里存一份不加密的副本。",
    "你的記憶只存在這個瀏覽器裡，移除擴充功能就會遺失。每週備份會在「下載」裡存一份不加密的副本。",
  ],
  start: ["Start backups", "开始备份", "開始備份"],
  sync: ["Use sync instead", "改用同步", "改用同步"],
  decline: ["No thanks", "不用了", "不用了"],
  waiting: [
    "On. The first backup is written once there is something to keep.",
    "已开启。有内容可保存时会写入第一份备份。",
    "已開啟。有內容可儲存時會寫入第一份備份。",
  ],
  last: [
    (date: string, file: string) => `On. The last was on ${date}: ${file}`,
    "已开启。上次备份于 {0}：{1}",
    "已開啟。上次備份於 {0}：{1}",
  ],
});

const causes: Record<string, string | undefined> = phrases({
  forbidden: [
    "Aforesaid is no longer allowed to save downloads.",
    "前情已没有保存下载文件的许可。",
    "前情已沒有儲存下載檔案的權限。",
  ],
  stopped: ["The browser did not finish saving the file.", "浏览器没有保存完这个文件。", "瀏覽器沒有儲存完這個檔案。"],
});

export const backupRecord = signal<BackupRecord | undefined>(undefined);

async function readRecord() {
  backupRecord.value = await readBackupRecord();
}

readRecord();
chrome.storage.local.onChanged.addListener(readRecord);

/** The background sees the record change, and writes a backup if one is due. */
async function turnOn() {
  if (!(await chrome.permissions.request(BACKUP_PERMISSION))) throw new Error(words.refused);
  await changeBackupRecord({ enabled: true, failure: undefined });
}

async function turnOff() {
  await changeBackupRecord({ enabled: false, declined: true, failure: undefined });
  await chrome.permissions.remove(BACKUP_PERMISSION);
}

/** Stays until the user has chosen a backup or sync, or has declined. */
export function BackupReminder() {
  const [library, record] = [useLibrary(), backupRecord.value];
  const isUndecided = record !== undefined && !record.enabled && !record.declined;
  const { answer: isAtRisk } = useQuery(async () => isUndecided && isOnlyCopy(library), [isUndecided]);
  if (!isUndecided || !isAtRisk) return null;
  return (
    <Notice>
      <p>{words.onlyCopy}</p>
      <div class="row">
        <button type="button" onClick={() => attempt(turnOn)}>
          {words.start}
        </button>
        <a href="#settings">{words.sync}</a>
        <button type="button" class="quiet" onClick={() => attempt(() => changeBackupRecord({ declined: true }))}>
          {words.decline}
        </button>
      </div>
    </Notice>
  );
}

export function WeeklyBackup() {
  const { start, failure: refusal } = useAction();
  const { enabled, files: [last] = [], failure } = backupRecord.value ?? {};
  const date = last && new Date(last.at).toLocaleDateString(language.value, { dateStyle: "long" });
  const status = date ? words.last(date, last.path.split(/[\\/]/).at(-1) ?? "") : words.waiting;
  return (
    <Section title={words.title} hint={words.hint}>
      <p role="status">{enabled && (date || !failure) && status}</p>
      <Alert failure={refusal ?? failure} lead={refusal ? undefined : causes[failure?.code ?? ""]} />
      <div class="row">
        <button type="button" onClick={() => start(enabled ? turnOff : turnOn)}>
          {enabled ? words.turnOff : words.turnOn}
        </button>
        {failure && (
          <button type="button" onClick={() => start(turnOn)}>
            {words.retry}
          </button>
        )}
      </div>
    </Section>
  );
}
