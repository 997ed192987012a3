import { useSignal } from "@preact/signals";
import { phrases } from "../phrases.ts";
import { excerpt } from "./marked.tsx";

const words = phrases({
  more: ["Show all of it", "显示全文", "顯示全文"],
  less: ["Show less", "收起", "收合"],
});

/** A text of which only the first `length` characters are drawn until the rest is asked for. */
export function Folded({ text, length }: { text: string; length: number }) {
  const isOpen = useSignal(false);
  return (
    <>
      <p class="said">{isOpen.value ? text : excerpt(text, length).text}</p>
      {text.length > length && (
        <button
          type="button"
          class="link"
          onClick={() => {
            isOpen.value = !isOpen.value;
          }}
        >
          {isOpen.value ? words.less : words.more}
        </button>
      )}
    </>
  );
}
