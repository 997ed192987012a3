import type { ComponentChildren } from "preact";
import type { Forgotten } from "../../js/index.ts";
import { aftermath } from "../delayed.ts";
import { interrupted, running } from "../files/importing.ts";
import { useHost, useLibrary } from "../host.ts";
import { counted } from "../language.ts";
import { sourceOf } from "../library.ts";
import { TechnicalDetails } from "../parts/cause.tsx";
import { Notice } from "../parts/notice.tsx";
import { attempt } from "../parts/toast.tsx";
import { phrases } from "../phrases.ts";
import { ProfileNotice } from "../profile/after-import.tsx";
import { SyncNotice } from "../sync/state.tsx";
import { useQuery } from "../tasks.ts";
import { common, listed, percent } from "../words.ts";
import { Mentions } from "./mentions.tsx";
import type { ViewName } from "./navigation.tsx";
import { StartFailure } from "./starting.tsx";

const troubles = phrases({
  rebuilt: [
    "The search index was damaged, and has been rebuilt. Nothing was lost.",
    "搜索索引曾经损坏，现已重建，没有丢失内容。",
    "搜尋索引曾經損壞，現已重建，沒有遺失內容。",
  ],
  damaged: ["Some stored records cannot be read.", "有些记录无法读取。", "有些記錄無法讀取。"],
  skipped: [
    "Some text could not be read for memories, and was set aside.",
    "有些内容无法提取记忆，已被跳过。",
    "有些內容無法擷取記憶，已被略過。",
  ],
  cleared: [
    "The browser cleared this store. A backup can bring it back.",
    "浏览器清除了这里保存的数据，导入备份可以找回。",
    "瀏覽器清除了這裡儲存的資料，匯入備份可以找回。",
  ],
  full: [
    "Storage is full, so nothing new is being saved. Free some space on this device, or forget some chats.",
    "存储空间已满，新内容无法保存。请清理这台设备，或忘记一些对话。",
    "儲存空間已滿，新內容無法儲存。請清理這台裝置，或忘記一些對話。",
  ],
});

const words = phrases({
  restore: ["Import a backup", "导入备份", "匯入備份"],
  repair: ["Check the store", "检查存储", "檢查儲存內容"],
  importing: [(share: string) => `Importing: ${share}`, "正在导入：{0}", "正在匯入：{0}"],
  unfinished: ["An import may not have finished.", "有一次导入可能没有完成。", "有一次匯入可能沒有完成。"],
  show: ["Show", "查看", "查看"],
  forgotten: ["Forgotten.", "已忘记。", "已忘記。"],
  alreadySent: [
    (count: number, titles: string) => `It was sent in ${counted(count, "chat")}, and stays there: ${titles}`,
    "它已随消息发到 {0} 个对话，会留在那里：{1}",
    "它已隨訊息送到 {0} 個對話，會留在那裡：{1}",
  ],
});

/** What the user should know, whichever view is open. */
export function Notices({ view }: { view: ViewName | undefined }) {
  const { kind: host } = useHost();
  const library = useLibrary();
  const model = useQuery(() => library.ready(), []);
  const { answer: notices = [] } = useQuery(() => library.notices(), []);
  const link = (view: string, label: string): ComponentChildren => <a href={`#${view}`}>{label}</a>;
  const remedies = {
    rebuilt: null,
    full: null,
    cleared: link("files", words.restore),
    skipped: null,
    damaged: link("overview", words.repair),
  };
  const share = running.value && percent(running.value.share);
  return (
    <div class="notices" role="status">
      <StartFailure failure={model.failure} isPage={host === "page"} />
      {notices.map(({ kind, message }) => (
        <Notice key={kind} warning={kind !== "rebuilt"} onClose={() => attempt(() => library.dismissNotices())}>
          <p>
            {troubles[kind]} {remedies[kind]}
          </p>
          <TechnicalDetails text={message} />
        </Notice>
      ))}
      {view !== "files" && (share || interrupted.value) && (
        <Notice>
          <p aria-live="off">
            {share ? words.importing(share) : words.unfinished} {link("files", words.show)}
          </p>
        </Notice>
      )}
      {view !== "settings" && <SyncNotice library={library} />}
      {view !== "files" && view !== "about" && <ProfileNotice />}
      {aftermath.value.length > 0 && <Aftermath outcomes={aftermath.value} />}
      <Mentions />
    </div>
  );
}

/** What forgetting could not reach: the chats that were sent the memory. */
function Aftermath({ outcomes }: { outcomes: Forgotten[] }) {
  const library = useLibrary();
  const sentTo = [...new Set(outcomes.flatMap(({ sentTo }) => sentTo))];
  const { answer: chats = [] } = useQuery(() => Promise.all(sentTo.map((chat) => sourceOf(library, chat))), [outcomes]);
  const titles = listed(chats.map(({ title }) => title ?? common.untitled));
  return (
    <Notice
      onClose={() => {
        aftermath.value = [];
      }}
    >
      <p>
        {words.forgotten} {chats.length > 0 && words.alreadySent(chats.length, titles)}
      </p>
    </Notice>
  );
}
