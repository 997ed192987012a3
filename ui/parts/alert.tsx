import type { ComponentChildren } from "preact";
import type { Failure } from "../library.ts";
import { phrases } from "../phrases.ts";
import { Cause, TechnicalDetails } from "./cause.tsx";

const failures: Record<string, string> = phrases({
  invalid_argument: ["That was not accepted.", "输入的内容无效。", "輸入的內容無效。"],
  invalid_file: ["This file cannot be imported.", "无法导入这个文件。", "無法匯入這個檔案。"],
  wrong_passphrase: ["That is not this file’s passphrase.", "口令不对。", "密碼不正確。"],
  not_found: ["That is no longer here.", "这项内容已经不存在。", "這項內容已經不存在。"],
  limit_exceeded: ["That is over a limit.", "超出了上限。", "超出了上限。"],
  model_unavailable: ["The model could not be loaded.", "无法加载模型。", "無法載入模型。"],
  storage_failed: [
    "The browser could not store that. Check the free space on this device.",
    "浏览器无法保存，请检查这台设备的剩余空间。",
    "瀏覽器無法儲存，請檢查這台裝置的剩餘空間。",
  ],
  summariser_failed: [
    "The summariser gave no usable answer.",
    "摘要模型没有给出可用的回答。",
    "摘要模型沒有給出可用的回答。",
  ],
  store_damaged: ["The stored memories are damaged.", "保存的记忆已损坏。", "儲存的記憶已損壞。"],
  store_busy: [
    "Another tab is busy with these memories. Try again.",
    "另一个标签页正在使用这些记忆，请重试。",
    "另一個分頁正在使用這些記憶，請再試一次。",
  ],
  sync_failed: ["Sync did not finish.", "同步没有完成。", "同步沒有完成。"],
  other: ["That did not work.", "操作没有成功。", "操作沒有成功。"],
});

interface Props {
  failure: Failure | undefined;
  lead?: string;
  /** What to do about it, which takes the place of the cause. */
  children?: ComponentChildren;
}

/** What went wrong, and why. */
export function Alert({ failure, lead, children }: Props) {
  if (!failure) return null;
  const { code, message } = failure;
  return (
    <div class="alert" role="alert">
      <b>{lead ?? failures[code ?? "other"] ?? failures.other}</b>
      {children ?? <Cause failure={failure} />}
      {children && <TechnicalDetails text={message} />}
    </div>
  );
}
