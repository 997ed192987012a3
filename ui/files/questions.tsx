import { useSignal } from "@preact/signals";
import type { ImportReport } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { attempt } from "../parts/toast.tsx";
import { phrases } from "../phrases.ts";
import { retentions } from "../settings/words.ts";

const words = phrases({
  barred: [
    "Some of it was left out, since you had forgotten it.",
    "有些内容你已忘记，因此没有导入。",
    "有些內容你已忘記，因此沒有匯入。",
  ],
  lift: ["Import that too", "也导入这些", "也匯入這些"],
  retention: [
    (setting: string) => `This backup’s setting for the text of chats was “${setting}”. Here it is kept for ever.`,
    "这份备份的对话原文设置是“{0}”，而这里会一直保留。",
    "這份備份的對話原文設定是「{0}」，而這裡會一直保留。",
  ],
  adopt: ["Use that here, and erase older text", "沿用该设置，并抹去更早的原文", "沿用該設定，並抹除更早的原文"],
});

/** What an import leaves to the user: whether to bring in what was forgotten, and to take on a backup's retention. */
export function Questions({ report: { bars, retention }, onLifted }: { report: ImportReport; onLifted: () => void }) {
  const library = useLibrary();
  const isAdopted = useSignal(false);
  const lift = () => library.lift(bars).then(onLifted);
  const adopt = () => library.configure({ retention }).then(() => (isAdopted.value = true));
  return (
    <>
      {bars.length > 0 && (
        <div class="row spread">
          <p>{words.barred}</p>
          <button type="button" onClick={() => attempt(lift)}>
            {words.lift}
          </button>
        </div>
      )}
      {retention && !isAdopted.value && (
        <div class="row spread">
          <p>{words.retention(retentions[retention])}</p>
          <button type="button" class="danger" onClick={() => attempt(adopt)}>
            {words.adopt}
          </button>
        </div>
      )}
    </>
  );
}
