import { type Signal, useSignal } from "@preact/signals";
import type { Checkup, Memory } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import type { Library } from "../library.ts";
import { Alert } from "../parts/alert.tsx";
import { into } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { attempt, toast, undoLast } from "../parts/toast.tsx";
import { Empty, ViewTitle } from "../parts/view.tsx";
import { ScopeFilter, shownScope } from "../scope.tsx";
import { revision, useAction, useQuery } from "../tasks.ts";
import { Deck } from "./deck.tsx";
import { type Answer, idOf, type Question } from "./questions.ts";
import { words } from "./words.ts";

/** How many of each are asked in one sitting. The list does not fill up again by itself, so that it can be finished. */
const SITTING = { conflict: 5, pending: 20, toVerify: 5 };

export function Review() {
  function onKeyDown({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent) {
    if (key.toUpperCase() === "U" && !(ctrlKey || metaKey || altKey || target instanceof HTMLSelectElement)) undoLast();
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only listens to keys pressed within
    <div class="stack" onKeyDown={onKeyDown}>
      <ViewTitle title={words.title}>
        <ScopeFilter />
      </ViewTitle>
      <Sitting key={shownScope.value} scope={shownScope.value} />
    </div>
  );
}

function Sitting({ scope }: { scope: string | undefined }) {
  const library = useLibrary();
  const sittings = useSignal(1);
  const checkup = useSignal<Checkup | undefined>(undefined);
  /** For each answered question, the revision from which the library's own list reflects the answer. */
  const answered = useSignal(new Map<string, number>());
  const { answer: review, failure } = useQuery(async () => {
    const asOf = revision.value;
    const suggested = await stillCurrent(library, checkup.value);
    return { ...(await library.review({ scope, limit: SITTING.pending * sittings.value })), suggested, asOf };
  }, [sittings.value, checkup.value]);

  // A card goes at once, so that the next key press is for the next card.
  async function onAnswer(question: Question, { change }: Answer) {
    const note = (from: number) => {
      answered.value = new Map(answered.value).set(idOf(question), from);
    };
    note(Number.POSITIVE_INFINITY);
    if (change) await attempt(() => change().finally(() => note(revision.value + 1)));
    else toast(words.skipped, () => note(0));
  }

  if (!review) return <Alert failure={failure} />;
  const isOpen = (question: Question) => review.asOf >= (answered.value.get(idOf(question)) ?? 0);

  function sitting(reason: keyof typeof SITTING, listed: Memory[][], count: number) {
    const open = listed.map((memories): Question => ({ reason, memories })).filter(isOpen);
    const ids = new Set(open.map(idOf));
    const done = [...answered.value.keys()].filter((id) => id.startsWith(reason) && !ids.has(id));
    const shown = open.slice(0, Math.max(0, SITTING[reason] * sittings.value - done.length));
    return { shown, waiting: count - (listed.length - open.length) - shown.length };
  }

  const singly = (memories: Memory[]) => memories.map((memory) => [memory]);
  const parts = [
    sitting("conflict", review.conflicts, review.counts.conflicts),
    sitting("pending", singly(review.pending), review.counts.pending),
    sitting("toVerify", singly(review.toVerify), review.counts.toVerify),
  ];
  const questions = [...parts.flatMap(({ shown }) => shown), ...review.suggested.filter(isOpen)];
  const waiting = parts.reduce((sum, part) => sum + part.waiting, 0);

  return (
    <>
      {questions.length > 0 ? (
        <p class="hint keys">{words.keys}</p>
      ) : (
        <Empty icon="review" title={waiting > 0 ? words.enough : words.done} />
      )}
      <Deck questions={questions} onAnswer={onAnswer} />
      {waiting > 0 && (
        <div class="row spread">
          <p class="hint">{words.rest(waiting)}</p>
          <button type="button" onClick={() => sittings.value++}>
            {words.more}
          </button>
        </div>
      )}
      <WeeklyCheck scope={scope} checkedAt={review.checkedAt} checkup={checkup} />
    </>
  );
}

/** What the check suggested, less what has since been done about it. */
async function stillCurrent(library: Library, checkup: Checkup | undefined) {
  const items = checkup?.review.items.filter(({ reason }) => reason === "duplicate" || reason === "coreCandidate");
  const fresh = (items ?? []).map(async ({ reason, memories }) => {
    const now = await Promise.all(memories.map(({ id }) => library.get(id)));
    const isSettled = now.some(
      ({ status, tier }, index) => status !== memories[index]?.status || tier !== memories[index].tier,
    );
    return isSettled ? [] : [{ reason, memories: now }];
  });
  // One of its memories may have been forgotten.
  return (await Promise.allSettled(fresh)).flatMap((outcome) => (outcome.status === "fulfilled" ? outcome.value : []));
}

interface CheckProps {
  scope: string | undefined;
  checkedAt: string | undefined;
  checkup: Signal<Checkup | undefined>;
}

function WeeklyCheck({ scope, checkedAt, checkup }: CheckProps) {
  const library = useLibrary();
  const { start, busy, failure } = useAction();
  const check = () => start(() => library.check({ scope }).then(into(checkup)));
  const { demoted, expired } = checkup.value ?? {};
  return (
    <Section title={words.check} hint={words.checkHint}>
      <div class="row">
        <button type="button" aria-disabled={busy} onClick={check}>
          {words.checkNow}
        </button>
        <p class="hint" role="status">
          {demoted && expired
            ? words.checked(demoted.length, expired.length)
            : checkedAt && words.checkedAt(checkedAt.slice(0, 10))}
        </p>
      </div>
      <Alert failure={failure} />
    </Section>
  );
}
