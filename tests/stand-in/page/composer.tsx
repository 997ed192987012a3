import { useSignal } from "@preact/signals";
import { Editor } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import StarterKit from "@tiptap/starter-kit";
import { useEffect, useRef } from "preact/hooks";
import { options, phase, send } from "./state.ts";

/** In a narrower window Enter makes a new line. */
const LEAST_WIDTH_TO_SEND = 500;

export function Composer() {
  const mount = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(null);
  const empty = useSignal(true);

  async function submit() {
    const { doc } = editor.current.state;
    if (phase.value !== "idle" || !doc.textContent.trim()) return;
    editor.current.commands.clearContent(true);
    if (!(await send(markdownOf(doc)))) editor.current.commands.setContent(doc.toJSON());
  }

  useEffect(() => {
    editor.current = new Editor({
      element: mount.current,
      extensions: [StarterKit.configure({ trailingNode: false })],
      injectCSS: false,
      autofocus: true,
      onUpdate: ({ editor }) => {
        empty.value = editor.isEmpty;
      },
      editorProps: {
        attributes: { "data-testid": "chat-input", role: "textbox", "aria-label": "Write your prompt to Claude" },
        handleKeyDown(_view, { key, shiftKey, isComposing }) {
          if (key !== "Enter" || shiftKey || isComposing || innerWidth < LEAST_WIDTH_TO_SEND) return false;
          submit();
          return true;
        },
      },
    });
    if (!options.exposeEditor) Reflect.deleteProperty(editor.current.view.dom, "editor");
    // The site pulls stray keystrokes into its editor.
    document.addEventListener("keydown", ({ key, target }) => {
      if (key.length === 1 && !(target instanceof HTMLTextAreaElement)) editor.current.view.focus();
    });
  }, []);

  return (
    <div data-cds="ChatComposer">
      <div data-cds="ChatComposerEditor" ref={mount} />
      {phase.value === "idle" ? (
        <button type="button" data-testid="chat-input-send" disabled={empty.value} onClick={submit}>
          Send
        </button>
      ) : (
        <button type="button" data-testid="chat-input-stop">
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
