// What keeps the extension from doing its job, above every view.

import { Notice } from "../../ui/parts/notice.tsx";
import { attempt } from "../../ui/parts/toast.tsx";
import { phrases } from "../../ui/phrases.ts";
import { refresh, useQuery } from "../../ui/tasks.ts";
import { consented } from "../preferences.ts";
import { CLAUDE_PAGES } from "../site.ts";
import { BackupReminder, backupRecord } from "./settings/backup.tsx";

const ACCESS = { origins: [CLAUDE_PAGES] };

const words = phrases({
  noAccess: [
    "The browser is keeping Aforesaid out of claude.ai, so nothing is saved or added.",
    "浏览器没有允许前情访问 claude.ai，因此不会保存或附上任何内容。",
    "瀏覽器沒有允許前情存取 claude.ai，因此不會儲存或附上任何內容。",
  ],
  allow: ["Allow claude.ai", "允许访问 claude.ai", "允許存取 claude.ai"],
  unconsented: [
    "Aforesaid reads nothing on claude.ai until you agree.",
    "在你同意之前，前情不会读取 claude.ai 上的任何内容。",
    "在你同意之前，前情不會讀取 claude.ai 上的任何內容。",
  ],
  start: ["See what it reads", "看看会读取什么", "看看會讀取什麼"],
  noBackup: ["The weekly backup failed.", "每周备份失败了。", "每週備份失敗了。"],
  show: ["Show", "查看", "查看"],
});

chrome.permissions.onAdded.addListener(refresh);
chrome.permissions.onRemoved.addListener(refresh);

export function Banner() {
  return (
    <>
      {consented.value === false && (
        <Notice warning>
          <p>
            {words.unconsented}{" "}
            <a href="welcome.html" target="_blank" rel="noopener">
              {words.start}
            </a>
          </p>
        </Notice>
      )}
      <AccessNotice />
      <BackupReminder />
      {backupRecord.value?.enabled && backupRecord.value.failure && (
        <Notice warning>
          <p>
            {words.noBackup} <a href="#files">{words.show}</a>
          </p>
        </Notice>
      )}
    </>
  );
}

export function AccessNotice() {
  const { answer: allowed = true } = useQuery(() => chrome.permissions.contains(ACCESS), []);
  if (allowed) return null;
  return (
    <Notice warning>
      <p>{words.noAccess}</p>
      <button type="button" onClick={() => attempt(() => chrome.permissions.request(ACCESS))}>
        {words.allow}
      </button>
    </Notice>
  );
}
