import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Memory } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { MemorySummary, useSource } from "../memories/card.tsx";
import { changesTo } from "../memories/changes.ts";
import { doubtOf, whyKept } from "../memories/words.ts";
import { rewordMemory } from "../memories/writing.tsx";
import { common } from "../words.ts";
import { type Answer, answersTo, idOf, type Question } from "./questions.ts";
import { reasons } from "./words.ts";

const STEPS: Record<string, number> = { ARROWDOWN: 1, J: 1, ARROWUP: -1, K: -1 };

interface Props {
  questions: Question[];
  onAnswer: (question: Question, answer: Answer) => void;
}

/** The questions as cards. Keys act on the card with the focus, which passes to the next as each is answered. */
export function Deck({ questions, onAnswer }: Props) {
  const changes = changesTo(useLibrary());
  const deck = useRef<HTMLDivElement>(null);
  const place = useRef(0);
  const answered = useRef(new Set<string>());
  const ids = questions.map(idOf).join();
  const card = (index: number) => deck.current?.children[Math.min(index, questions.length - 1)] as HTMLElement | null;

  useLayoutEffect(() => {
    // A question that is back after an undo is the one to answer next.
    const back = questions.findIndex((question) => answered.current.delete(idOf(question)));
    if (back >= 0) return card(back)?.focus();
    // Only a focus that has nowhere better to be.
    if (!document.activeElement?.matches("body, h1")) return;
    card(place.current)?.focus();
  }, [ids]);

  return (
    <div class="deck" ref={deck}>
      {questions.map((question, index) => (
        <Card
          key={idOf(question)}
          question={question}
          answers={answersTo(question, changes)}
          onAnswer={(answer) => {
            place.current = index;
            answered.current.add(idOf(question));
            onAnswer(question, answer);
          }}
          onStep={(step) => card(index + step)?.focus()}
        />
      ))}
    </div>
  );
}

interface CardProps {
  question: Question;
  answers: Answer[];
  onAnswer: (answer: Answer) => void;
  onStep: (step: number) => void;
}

function Card({ question: { reason, memories }, answers, onAnswer, onStep }: CardProps) {
  const id = useId();
  const only = memories.length === 1 ? memories[0] : undefined;
  const edit = only && (() => rewordMemory(only));

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toUpperCase();
    const answer = answers.find((answer) => answer.key === key);
    if (STEPS[key]) onStep(STEPS[key]);
    // A key that is held down must not answer what nobody has read.
    else if (answer && !event.repeat) onAnswer(answer);
    else if (key === "E" && edit) edit();
    else return;
    event.preventDefault();
  }

  const buttons = (under: Memory | undefined) =>
    answers
      .filter((answer) => answer.under === under)
      .map((answer) => (
        <KeyButton key={answer.key} shortcut={answer.key} label={answer.label} onClick={() => onAnswer(answer)} />
      ));

  return (
    <article class="card" tabIndex={-1} aria-labelledby={id} aria-describedby={`${id}-sides`} onKeyDown={onKeyDown}>
      <h2 id={id}>{reasons[reason]}</h2>
      <div class="sides" id={`${id}-sides`}>
        {memories.map((memory) => (
          <div key={memory.id}>
            <Side memory={memory} />
            {buttons(memory)}
          </div>
        ))}
      </div>
      {only?.status === "pending" && <p class="hint">{whyKept(only)}</p>}
      {only && only.against.length > 0 && <p class="notice warning said">{doubtOf(only)}</p>}
      <div class="row">
        {buttons(undefined)}
        {edit && <KeyButton shortcut="E" label={common.edit} onClick={edit} />}
      </div>
    </article>
  );
}

function Side({ memory }: { memory: Memory }) {
  const quote = memory.evidence.at(-1)?.quote.trim();
  const addsSomething = quote && !memory.text.includes(quote);
  return (
    <>
      <MemorySummary memory={memory} source={useSource(memory)} bare />
      {addsSomething && <blockquote class="said">{quote}</blockquote>}
    </>
  );
}

function KeyButton({ shortcut, label, onClick }: { shortcut: string; label: string; onClick: () => void }) {
  // The second half of a double click would land on the next card.
  return (
    <button type="button" aria-keyshortcuts={shortcut} onClick={({ detail }) => detail < 2 && onClick()}>
      {label}
      <span class="key" aria-hidden="true">
        {shortcut}
      </span>
    </button>
  );
}
