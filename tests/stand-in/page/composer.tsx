import { useSignal } from "@preact/signals";
import { Editor } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import StarterKit from "@tiptap/starter-kit";
import { useEffect, useRef } from "preact/hooks";
import { hooks, label, roles } from "./markup.ts";
import { options, phase, queued, send, stop } from "./state.ts";

/** In a narrower window Enter makes a new line. */
const LEAST_WIDTH_TO_SEND = 500;
const COMMANDS = ["review", "translate"];
const COPY_MILLIS = 50;

export function Composer() {
  const mount = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(null);
  const versions = useRef<{ doc: Node; at: number }[]>([]);
  const text = useSignal("");
  const attachments = useSignal(0);
  const mounts = useSignal(0);

  /** The menu opens on a slash at the end of the draft, wherever that is. */
  const menu = () => {
    const typed = /(?:^|\s)\/(\w*)$/.exec(text.value)?.[1];
    return typed === undefined ? [] : COMMANDS.filter((name) => name.startsWith(typed));
  };

  async function submit() {
    const lateCopy = versions.current.findLast(({ at }) => performance.now() - at >= COPY_MILLIS)?.doc;
    const doc = options.copiesDraftLate ? lateCopy : editor.current.state.doc;
    const isBusy = phase.value !== "idle";
    if ((isBusy && !options.queuesMessages) || !(editor.current.state.doc.textContent.trim() || attachments.value))
      return;
    editor.current.commands.clearContent(true);
    attachments.value = 0;
    if (options.remountsEditor) mounts.value++;
    if (isBusy) queued.value = markdownOf(doc);
    else if (!(await send(markdownOf(doc)))) editor.current.commands.setContent(doc.toJSON());
  }

  function onEnter() {
    const [command] = menu();
    if (command) return editor.current.commands.insertContent(`${command.slice(text.value.split("/").at(-1).length)} `);
    if (innerWidth < LEAST_WIDTH_TO_SEND) return false;
    submit();
    return true;
  }

  function onUpdate() {
    const { doc, tr } = editor.current.state;
    text.value = doc.textContent;
    if (options.copiesDraftLate) versions.current.push({ doc, at: performance.now() });
    if (!options.flattensBreaks) return;
    doc.descendants(({ type }, at) => void (type.name === "hardBreak" && tr.insertText(" ", at, at + 1)));
    if (tr.docChanged) editor.current.view.dispatch(tr);
  }

  useEffect(() => {
    if (options.markup === "bare") return;
    editor.current = new Editor({
      element: mount.current,
      extensions: [StarterKit.configure({ trailingNode: false })],
      injectCSS: false,
      autofocus: true,
      onUpdate,
      editorProps: {
        attributes: { ...hooks({ "data-testid": "chat-input" }), role: "textbox", "aria-label": label("editor") },
        handleKeyDown: (_view, { key, shiftKey, isComposing }) =>
          key === "Enter" && !shiftKey && !isComposing && onEnter(),
        handlePaste: (_view, { clipboardData }) =>
          clipboardData.getData("text/plain").length > options.longestPaste && ++attachments.value > 0,
      },
    });
    const { view } = editor.current;
    if (!options.exposeEditor) Reflect.deleteProperty(view.dom, "editor");
    if (options.markup === "roles") view.dom.className = "";
    // The site pulls stray keystrokes into its editor.
    const pull = ({ key, target }: KeyboardEvent) => {
      if (key.length === 1 && !(target instanceof HTMLTextAreaElement)) view.focus();
    };
    addEventListener("keydown", pull, true);
    return () => {
      removeEventListener("keydown", pull, true);
      editor.current.destroy();
    };
  }, [mounts.value]);

  const canSend = text.value.trim() !== "" || attachments.value > 0;
  return (
    <div class="composer" {...hooks({ "data-cds": "ChatComposer" })}>
      {attachments.value > 0 && <div data-testid="file-thumbnail">Pasted</div>}
      <div class="writing" {...hooks({ "data-cds": "ChatComposerEditor" })} ref={mount}>
        {options.markup === "bare" && <textarea aria-label={label("editor")} />}
      </div>
      {/* While the user dictates, the editor cannot be written in. */}
      <button
        type="button"
        class="unseen"
        tabIndex={-1}
        onClick={() => editor.current.setEditable(!editor.current.isEditable)}
      >
        Dictate
      </button>
      {menu().length > 0 && <div role="listbox">{menu().join(" ")}</div>}
      {phase.value === "idle" || phase.value === "sent" ? (
        <button
          type="button"
          {...hooks({ "data-testid": "chat-input-send" })}
          {...roles({ "aria-label": label("send") })}
          disabled={!canSend}
          onClick={submit}
        >
          Send
        </button>
      ) : (
        <button
          type="button"
          {...hooks({ "data-testid": "chat-input-stop" })}
          {...roles({ "aria-label": label("stop") })}
          onClick={stop}
        >
          Stop
        </button>
      )}
    </div>
  );
}

function markdownOf(node: Node): string {
  const inside = node.children.map(markdownOf);
  switch (node.type.name) {
    case "text":
      return node.marks.reduce(
        (text, { type }) => ({ code: `\`${text}\``, bold: `**${text}**` })[type.name] ?? text,
        node.text,
      );
    case "hardBreak":
      return "\n";
    case "paragraph":
      return inside.join("");
    case "heading":
      return `${"#".repeat(node.attrs.level)} ${inside.join("")}`;
    case "codeBlock":
      return `\`\`\`${node.attrs.language ?? ""}\n${node.textContent}\n\`\`\``;
    case "blockquote":
      return inside.join("\n").replace(/^/gm, "> ");
    case "listItem":
      return `- ${inside.join("\n")}`;
    default:
      return inside.join("\n");
  }
}
