import { signal } from "@preact/signals";
import { Alert } from "../../../ui/parts/alert.tsx";
import { Section } from "../../../ui/parts/section.tsx";
import { language, phrases } from "../../../ui/phrases.ts";
import { useAction } from "../../../ui/tasks.ts";
import { BACKUP_PERMISSION, type BackupRecord, changeBackupRecord, readBackupRecord } from "../../backup.ts";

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
  await changeBackupRecord({ enabled: false, failure: undefined });
  await chrome.permissions.remove(BACKUP_PERMISSION);
}

export function WeeklyBackup() {
  const { start, failure: refusal } = useAction();
  const { enabled, files: [last] = [], failure } = backupRecord.value ?? {};
  const date = last && new Date(last.at).toLocaleDateString(language.value, { dateStyle: "long" });
  const status = date ? words.last(date, last.path.split(/[\\/]/).at(-1) ?? "") : words.waiting;
  return (
    <Section title={words.title} hint={words.hint}>
      <p role="status">{enabled && (date || !failure) && status}</p>
      <Alert failure={refusal ?? (failure && { code: undefined, message: failure.message })} />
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
