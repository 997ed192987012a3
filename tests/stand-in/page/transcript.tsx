import { useSignal } from "@preact/signals";
import type { Message } from "../site.ts";
import { ReplyText, UserText } from "./markdown.tsx";
import { hooks, label, roles } from "./markup.ts";
import {
  chat,
  firstLoadedRow,
  firstMountedRow,
  options,
  phase,
  queued,
  retry,
  scrollUp,
  send,
  streamed,
} from "./state.ts";

/** Only a window of the rows is mounted, and the last two. */
export function Transcript() {
  const said = chat.value?.messages ?? [];
  const messages: Message[] = queued.value ? [...said, { id: "queued", role: "user", text: queued.value }] : said;
  const named = options.layout === "merged" ? { "data-conv-id": chat.value?.id } : {};
  const [first, loaded] = [firstMountedRow.value, firstLoadedRow.value];
  const mounted = (index: number) =>
    (index >= first && index < first + options.mountedRows) || index >= messages.length - 2;
  return (
    <div class="transcript" {...hooks({ "data-testid": "transcript-list", ...named })}>
      {first > 0 && (
        <button type="button" onClick={scrollUp}>
          Scroll up
        </button>
      )}
      <div {...roles({ role: "feed" })}>
        {messages.map(
          (message, index) =>
            mounted(index) && (
              <div key={index} {...hooks({ "data-testid": "transcript-row", "data-index": index - loaded })}>
                <div {...roles({ role: "article", "aria-posinset": index - loaded + 1 })}>
                  {message.role === "user" ? (
                    <UserMessage message={message} index={index} />
                  ) : (
                    <Reply message={message} index={index} isLast={index === said.length - 1} />
                  )}
                </div>
              </div>
            ),
        )}
      </div>
    </div>
  );
}

function HiddenHeading({ who, text }: { who: "said" | "responded"; text: string }) {
  return (
    options.markup !== "bare" && (
      <h2 class={options.markup === "usual" ? "sr-only" : "unseen"}>
        {label(who)} {text.slice(0, 200)}
      </h2>
    )
  );
}

function UserMessage({ message, index }: { message: Message; index: number }) {
  const editing = useSignal(false);
  const merged = options.layout === "merged";
  if (editing.value) {
    const save = ({ key, currentTarget }) => {
      if (key !== "Enter") return;
      editing.value = false;
      send(currentTarget.value, index);
    };
    return <textarea aria-label="Edit message" defaultValue={message.text} onKeyDown={save} />;
  }
  const edit = () => {
    editing.value = true;
  };
  return (
    <>
      <HiddenHeading who="said" text={message.text} />
      <div {...hooks(merged ? { "data-cds": "UserMessage", "data-turn-key": message.id } : {})}>
        <div class="bubble" {...hooks({ "data-testid": "user-message" })}>
          <UserText source={message.text} />
        </div>
        <div class="actions" {...hooks({ "data-cds": "MessageActions" })}>
          {merged && message.at && <time dateTime={message.at}>{message.at.slice(0, 10)}</time>}
          <button type="button" onClick={edit}>
            Edit
          </button>
        </div>
      </div>
    </>
  );
}

function Reply({ message, index, isLast }: { message: Message; index: number; isLast: boolean }) {
  const now = isLast ? phase.value : "idle";
  const streaming = hooks({ "data-is-streaming": { idle: "false", streaming: "true" }[now] });
  const source = now === "streaming" ? streamed.value : message.text;
  const text = (
    <div {...hooks({ class: now === "idle" ? "standard-markdown" : "progressive-markdown" })}>
      <ReplyText source={source} />
    </div>
  );
  const actions = (
    <div class="actions" {...hooks({ "data-testid": "message-actions" })}>
      {isLast && (
        <button type="button" onClick={retry}>
          Retry
        </button>
      )}
    </div>
  );
  if (options.layout === "older") {
    return (
      <div {...streaming}>
        <div class="font-claude-response">{text}</div>
        {actions}
      </div>
    );
  }
  const key = index === 1 ? `${chat.value.messages[0].id}-hub-reply` : message.id;
  return (
    <div {...streaming} {...hooks({ "data-testid": "assistant-message", "data-turn-key": key })}>
      <HiddenHeading who="responded" text={source} />
      <div class="actions" {...hooks({ "data-cds": "TurnStatus" })} {...roles({ role: "status" })}>
        <div {...hooks({ "data-cds": "Prose" })}>Thought for a moment</div>
      </div>
      <div {...hooks({ "data-cds": "Prose" })}>{text}</div>
      {actions}
    </div>
  );
}
