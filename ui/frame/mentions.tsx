import { useSignal } from "@preact/signals";
import type { Mention } from "../../js/index.ts";
import { WORDS } from "../about.tsx";
import { useLibrary } from "../host.ts";
import { counted } from "../language.ts";
import { excerpt } from "../parts/marked.tsx";
import { Notice } from "../parts/notice.tsx";
import { attempt } from "../parts/toast.tsx";
import { language, phrases } from "../phrases.ts";
import { useQuery } from "../tasks.ts";

const SHOWN_AT_FIRST = 3;

const words = phrases({
  waiting: [
    (count: number) => `What you forgot is still mentioned in ${counted(count, "place")}. None is sent to Claude.`,
    "还有 {0} 处提到你已忘记的内容，它们不会发给 Claude。",
    "還有 {0} 處提到你已忘記的內容，它們不會傳給 Claude。",
  ],
  eraseAll: ["Erase them all", "全部抹去", "全部抹除"],
  keepAll: ["Keep them all", "全部保留", "全部保留"],
  keep: ["Keep this one", "保留这条", "保留這則"],
  showAll: ["Show them all", "显示全部", "顯示全部"],
});

/** What still mentions something forgotten. It stays until the user has erased or kept each. */
export function Mentions() {
  const library = useLibrary();
  const isWhole = useSignal(false);
  const { answer: mentions = [] } = useQuery(() => library.mentions(), []);
  if (mentions.length === 0) return null;
  const shown = isWhole.value ? mentions : mentions.slice(0, SHOWN_AT_FIRST);
  const settle = (call: "eraseMentions" | "keepMentions", some: Mention[]) => () =>
    attempt(() => library[call](some.map(({ id }) => id)));
  return (
    <Notice>
      <p>{words.waiting(mentions.length)}</p>
      {shown.map((mention) => (
        <div key={mention.id} class="row spread">
          <div class="summary">
            <blockquote class="said">{excerpt(mention.text, 240).text}</blockquote>
            {mention.title && <p class="hint said">{WORDS[language.value].titled(mention.title)}</p>}
          </div>
          <button type="button" onClick={settle("keepMentions", [mention])}>
            {words.keep}
          </button>
        </div>
      ))}
      <div class="row">
        <button type="button" class="danger" onClick={settle("eraseMentions", mentions)}>
          {words.eraseAll}
        </button>
        <button type="button" onClick={settle("keepMentions", mentions)}>
          {words.keepAll}
        </button>
        {shown.length < mentions.length && (
          <button type="button" onClick={() => (isWhole.value = true)}>
            {words.showAll}
          </button>
        )}
      </div>
    </Notice>
  );
}
