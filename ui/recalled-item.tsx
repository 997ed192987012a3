import type { ComponentChildren } from "preact";
import { About } from "./about.tsx";
import type { Language } from "./language.ts";
import type { SourcedRecall } from "./library.ts";

interface Props {
  item: SourcedRecall["items"][number];
  language: Language;
  children?: ComponentChildren;
}

/** One line of a block, with where it came from. */
export function RecalledItem({ item, language, children }: Props) {
  return (
    <li>
      <div>
        <p class="said" title={item.why}>
          {/* The block labels these lines, so that they do not read as ordinary memories. */}
          {(item.reason === "correction" || item.reason === "warning") && <b>{item.why} · </b>}
          {item.text}
        </p>
        <About kind={item.kind} at={item.at} source={item.source} language={language} />
      </div>
      {children}
    </li>
  );
}
