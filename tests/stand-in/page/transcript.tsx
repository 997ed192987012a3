import { useSignal } from "@preact/signals";
import type { Message } from "../site.ts";
import { ReplyText, UserText } from "./markdown.tsx";
import { chat, firstMountedRow, options, phase, retry, send } from "./state.ts";

/** Only a window of the rows is mounted, and the last two. */
export function Transcript() {
  const messages = chat.value?.messages ?? [];
  const first = firstMountedRow.value;
  const mounted = (index: number) =>
    (index >= first && index < first + options.mountedRows) || index >= messages.length - 2;
  const scrollUp = () => {
    firstMountedRow.value = Math.max(0, first - options.mountedRows);
  };
  return (
    <div data-testid="transcript-list">
      {first > 0 && (
        <button type="button" onClick={scrollUp}>
          Scroll up
        </button>
      )}
      {messages.map(
        (message, index) =>
          mounted(index) && (
            <div key={index} data-testid="transcript-row" data-index={index}>
              {message.role === "user" ? (
                <UserMessage message={message} index={index} />
              ) : (
                <Reply message={message} index={index} isLast={index === messages.length - 1} />
              )}
            </div>
          ),
      )}
    </div>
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
    <div data-cds={merged ? "UserMessage" : undefined} data-turn-key={merged ? message.id : undefined}>
      <h2 class="sr-only">You said: {message.text}</h2>
      <div data-testid="user-message">
        <UserText source={message.text} />
      </div>
      <div data-cds="MessageActions">
        {merged && message.at && <time dateTime={message.at}>{message.at.slice(0, 10)}</time>}
        <button type="button" onClick={edit}>
          Edit
        </button>
      </div>
    </div>
  );
}

function Reply({ message, index, isLast }: { message: Message; index: number; isLast: boolean }) {
  const streaming = { idle: "false", waiting: undefined, streaming: "true" }[isLast ? phase.value : "idle"];
  const text = (
    <div class="standard-markdown">
      <ReplyText source={message.text} />
    </div>
  );
  const actions = (
    <div data-testid="message-actions">
      {isLast && (
        <button type="button" onClick={retry}>
          Retry
        </button>
      )}
    </div>
  );
  if (options.layout === "older") {
    return (
      <div data-is-streaming={streaming}>
        <div class="font-claude-response">{text}</div>
        {actions}
      </div>
    );
  }
  const key = index === 1 ? `${chat.value.messages[0].id}-hub-reply` : message.id;
  return (
    <div data-testid="assistant-message" data-is-streaming={streaming} data-turn-key={key}>
      <h2 class="sr-only">Claude responded: {message.text}</h2>
      <div data-cds="TurnStatus">
        <div data-cds="Prose">Thought for a moment</div>
      </div>
      <div data-cds="Prose">{text}</div>
      {actions}
    </div>
  );
}
