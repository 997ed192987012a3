import type { Forgotten } from "../js/index.ts";
import { type Library, sourceOf } from "./library.ts";
import { useQuery } from "./tasks.ts";
import { language, words } from "./words/index.ts";

/** What forgetting could not reach: the chats that were sent the memory, and other words that resemble it. */
export function Aftermath({ library, forgotten }: { library: Library; forgotten: Forgotten }) {
  const { sentTo, lookalikes } = forgotten;
  const chats = useQuery(() => Promise.all(sentTo.map((chat) => sourceOf(library, chat))), [sentTo]).answer ?? [];
  const titles = new Intl.ListFormat(language.value).format(chats.map(({ title }) => title ?? words.value.untitled));
  return (
    <>
      <p>
        {words.value.forgotten}
        {chats.length > 0 && ` ${words.value.alreadySent(chats.length)} ${titles}`}
      </p>
      {lookalikes.length > 0 && <p>{words.value.lookalikes}</p>}
      {lookalikes.map(({ id, passage, text }) => (
        <blockquote key={id} class="said">
          {passage ?? text}
        </blockquote>
      ))}
    </>
  );
}
