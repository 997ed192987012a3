import { useSignal } from "@preact/signals";
import { useHost } from "../host.ts";
import { phrases } from "../phrases.ts";
import { attempt } from "./toast.tsx";

const words = phrases({
  copy: ["Copy", "复制", "複製"],
  copied: ["Copied", "已复制", "已複製"],
  insert: ["Insert", "插入", "插入"],
});

/** The ways to take a text to a chat. */
export function Carry({ text, look }: { text: string; look?: "primary" | "quiet" }) {
  const { insert } = useHost();
  const copied = useSignal("");
  async function copy() {
    await navigator.clipboard.writeText(text);
    copied.value = text;
  }
  return (
    <>
      <button
        type="button"
        class={look}
        aria-live="polite"
        onClick={() => attempt(copy)}
        onBlur={() => {
          copied.value = "";
        }}
      >
        {copied.value === text ? words.copied : words.copy}
      </button>
      {insert && (
        <button type="button" class={look === "quiet" ? look : undefined} onClick={() => attempt(() => insert(text))}>
          {words.insert}
        </button>
      )}
    </>
  );
}
