import { type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { preferredLanguage } from "../../../ui/language.ts";
import { RecalledItem } from "../../../ui/recalled-item.tsx";
import { chooseMainAccount, doubt } from "../account.ts";
import { failures } from "../engine.ts";
import type { Offer } from "../offer.ts";
import type { Visit } from "../visit.ts";
import { WORDS } from "./words.ts";

const language = preferredLanguage();
const words = WORDS[language];

export interface StripProps {
  visit: ReadonlySignal<Visit | undefined>;
  draft: ReadonlySignal<string>;
  orphaned: ReadonlySignal<boolean>;
  returnFocus: () => void;
}

/** Nothing at all, unless there is something to add, to ask or to own up to. */
export function Strip({ visit, draft, orphaned, returnFocus }: StripProps) {
  const choose = (confirmed: boolean) => () => {
    chooseMainAccount(confirmed);
    returnFocus();
  };
  if (orphaned.value) return draft.value ? <Notice text={words.orphaned} /> : null;
  if (!visit.value) return null;

  const failure = Object.values(failures.value).find(Boolean);
  if (doubt.value === "unconfirmed" && !failure) {
    return (
      <Notice text={words.unconfirmed}>
        <button type="button" onClick={choose(true)}>
          {words.useHere}
        </button>
        <button type="button" onClick={choose(false)}>
          {words.keepApart}
        </button>
      </Notice>
    );
  }
  if (!draft.value) return null;
  if (doubt.value === "switched") return <Notice text={words.switched} />;
  if (doubt.value === "unnamed") {
    return (
      <Notice text={words.unnamed}>
        <button type="button" onClick={choose(true)}>
          {words.useMain}
        </button>
      </Notice>
    );
  }
  if (visit.value.project.value === undefined) return <Notice text={words.held} />;
  return (
    <>
      {failure && <Notice text={words.failed(failure.message)} />}
      <Offered offer={visit.value.offer} returnFocus={returnFocus} />
    </>
  );
}

/** For screen readers, which announce changes only to a status that was there before. */
export function Announcement({ visit }: Pick<StripProps, "visit">) {
  const count = visit.value?.offer.latest.value?.items.length;
  return count ? `${words.name}: ${words.adding(count)}` : null;
}

function Notice({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <section class="strip notice" aria-label={words.name}>
      <p role="alert">
        <b class="name">{words.name}</b> {text}
      </p>
      {children}
    </section>
  );
}

function Offered({ offer, returnFocus }: { offer: Offer; returnFocus: () => void }) {
  // What was taken out stays out for the whole chat, but keeps the strip open for this draft only.
  const touched = useSignal(false);
  const [latest, current, takenOut] = [offer.latest.value, offer.current.value, offer.takenOut.value];
  if (!latest || (latest.items.length === 0 && !touched.value)) return null;

  const takeOut = (ids: string[]) => {
    offer.takenOut.value = ids;
    touched.value = true;
    returnFocus();
  };
  const heading = current ? words.adding(current.items.length) : words.checking;
  return (
    <section class="strip" aria-label={words.name}>
      <details open>
        <summary>
          <b class="name">{words.name}</b>
          <span>
            {heading} {current && current.items.length > 0 && <span class="cost">· {words.cost(current.tokens)}</span>}
          </span>
        </summary>
        <ul class="recalled" aria-busy={!current}>
          {latest.items.map((item) => (
            <RecalledItem key={item.id} item={item} language={language}>
              <button
                type="button"
                class="take-out"
                title={words.takeOut}
                aria-label={`${words.takeOut}: ${item.text}`}
                onClick={() => takeOut([...takenOut, item.id])}
              >
                ×
              </button>
            </RecalledItem>
          ))}
        </ul>
        {takenOut.length > 0 && (
          <p class="taken-out">
            {words.takenOut(takenOut.length)}
            <button type="button" onClick={() => takeOut([])}>
              {words.putBack}
            </button>
          </p>
        )}
      </details>
    </section>
  );
}
