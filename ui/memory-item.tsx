import { useSignal } from "@preact/signals";
import { useEffect, useId, useRef } from "preact/hooks";
import type { Forget, Forgotten, Memory } from "../js/index.ts";
import { About } from "./about.tsx";
import type { Library, Source } from "./library.ts";
import { Alert } from "./parts/alert.tsx";
import { MAIN_SCOPE, scopeName } from "./scope.tsx";
import { refreshAfterWrite, useAction } from "./tasks.ts";
import { language, words } from "./words/index.ts";

interface Props {
  library: Library;
  memory: Memory;
  source: Source;
  /** The memory is about to leave the list. */
  onLeave: (forgotten: Forgotten | undefined) => void;
}

export function MemoryItem({ library, memory, source, onLeave }: Props) {
  const textId = useId();
  const asking = useSignal(false);
  const forgetButton = useRef<HTMLButtonElement>(null);
  const changing = useAction();
  const quote = memory.evidence.at(-1)?.quote;

  const change = (action: () => Promise<Forgotten | undefined>) =>
    changing.start(async () => {
      onLeave(await action());
      refreshAfterWrite(library);
    });

  function keep() {
    asking.value = false;
    forgetButton.current?.focus();
  }

  return (
    <li>
      <div class="memory">
        <div>
          <p class="said" id={textId}>
            {memory.text}
          </p>
          {quote && !memory.text.includes(quote.trim()) && (
            <blockquote class="said" aria-label={words.value.quote}>
              {quote}
            </blockquote>
          )}
          <About kind={memory.kind} at={memory.at} source={source} language={language.value} />
          {memory.tier === "core" && <span class="tag">{words.value.core}</span>}
          {memory.status !== "active" && <span class="tag">{words.value.statuses[memory.status]}</span>}
          {memory.scope !== MAIN_SCOPE && <span class="tag">{scopeName(memory.scope)}</span>}
        </div>
        {memory.status === "pending" && (
          <button
            type="button"
            aria-describedby={textId}
            onClick={() => change(() => library.confirm(memory.id).then(() => undefined))}
          >
            {words.value.confirm}
          </button>
        )}
        <button
          type="button"
          class="quiet"
          ref={forgetButton}
          aria-describedby={textId}
          aria-expanded={asking.value}
          onClick={() => {
            asking.value = !asking.value;
          }}
        >
          {words.value.forget}
        </button>
      </div>
      {asking.value && (
        <Forgetting
          memory={memory}
          source={source}
          onForget={(target) => change(() => library.forget(target))}
          onKeep={keep}
        />
      )}
      <Alert failure={changing.failure} />
    </li>
  );
}

interface ForgettingProps extends Pick<Props, "memory" | "source"> {
  onForget: (target: Forget) => void;
  onKeep: () => void;
}

function Forgetting({ memory, source, onForget, onKeep }: ForgettingProps) {
  const keepButton = useRef<HTMLButtonElement>(null);
  useEffect(() => keepButton.current?.focus(), []);
  const conversation = source.isNote ? undefined : memory.evidence.at(-1)?.conversation;
  return (
    <fieldset class="forgetting" onKeyDown={({ key }) => key === "Escape" && onKeep()}>
      <legend>{words.value.forgetWarning}</legend>
      <div class="row">
        <button type="button" class="danger" onClick={() => onForget({ memory: memory.id })}>
          {words.value.forgetMemory}
        </button>
        {conversation && (
          <button type="button" class="danger" onClick={() => onForget({ conversation })}>
            {words.value.forgetChat}
          </button>
        )}
        <button type="button" ref={keepButton} onClick={onKeep}>
          {words.value.keep}
        </button>
      </div>
    </fieldset>
  );
}
