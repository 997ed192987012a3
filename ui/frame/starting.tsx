import type { Failure } from "../library.ts";
import { Alert } from "../parts/alert.tsx";
import { phrases } from "../phrases.ts";
import { common } from "../words.ts";

const words = phrases({
  download: [
    "Its download may have been cut off. Check the connection. Your memories are safe.",
    "下载可能中断了，请检查网络。你的记忆不受影响。",
    "下載可能中斷了，請檢查網路。你的記憶不受影響。",
  ],
});

/** Why the page's engine or its model did not start. Only the page downloads its model, which a reload does again. */
export function StartFailure({ failure, isPage }: { failure: Failure | undefined; isPage: boolean }) {
  if (!isPage || failure?.code !== "model_unavailable") return <Alert failure={failure} />;
  return (
    <Alert failure={failure}>
      <span>{words.download}</span>
      <button type="button" onClick={() => location.reload()}>
        {common.tryAgain}
      </button>
    </Alert>
  );
}
