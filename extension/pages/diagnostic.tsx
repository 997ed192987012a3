import { attempt, toast } from "../../ui/parts/toast.tsx";
import { phrases } from "../../ui/phrases.ts";

const words = phrases({
  diagnostic: ["Diagnostic for a bug report", "用于反馈问题的诊断信息", "用於回報問題的診斷資訊"],
  hint: ["It holds no text from your chats.", "其中不含对话内容。", "其中不含對話內容。"],
  copy: ["Copy", "复制", "複製"],
  copied: ["Copied.", "已复制。", "已複製。"],
});

export function Diagnostic({ text }: { text: string }) {
  async function copy() {
    await navigator.clipboard.writeText(text);
    toast(words.copied);
  }

  return (
    <details>
      <summary>{words.diagnostic}</summary>
      <div class="stack">
        <p class="hint">{words.hint}</p>
        <textarea readOnly rows={6} lang="en" aria-label={words.diagnostic} value={text} />
        <button type="button" onClick={() => attempt(copy)}>
          {words.copy}
        </button>
      </div>
    </details>
  );
}
