// Runs in the page's world, the only one that can reach its editor. It holds no memories and cannot reach the engine.

import type { Editor } from "@tiptap/core";
import type { Fragment } from "@tiptap/pm/model";
import { EDIT_EVENT, INSERT, TAKE_BACK } from "./editor-events.ts";

let inserted: Fragment | undefined;

function insert({ view }: Editor, text: string) {
  const { schema, tr } = view.state;
  const lines = text.split("\n").map((line) => schema.node("paragraph", null, line ? schema.text(line) : undefined));
  const size = lines.reduce((sum, line) => sum + line.nodeSize, 0);
  // This stays in the history, or undo after a send would bring the block back.
  view.dispatch(tr.insert(0, lines));
  inserted = view.state.doc.content.cut(0, size);
}

function takeBack({ view }: Editor) {
  const { doc, tr } = view.state;
  if (inserted && doc.content.size > inserted.size && doc.content.cut(0, inserted.size).eq(inserted)) {
    view.dispatch(tr.delete(0, inserted.size).setMeta("addToHistory", false));
  }
  inserted = undefined;
}

addEventListener(
  EDIT_EVENT,
  (event) => {
    const { detail, target } = event as CustomEvent<unknown>;
    if (typeof detail !== "string" || !(detail === TAKE_BACK || detail.startsWith(INSERT))) return;
    event.stopImmediatePropagation();
    const { editor } = target as { editor?: Editor };
    if (!editor) return;
    if (detail === TAKE_BACK) takeBack(editor);
    else insert(editor, detail.slice(INSERT.length));
    // Tells the content script that it was done.
    event.preventDefault();
  },
  true,
);
