// Runs in the page's world, the only one that can reach its editor. It holds no memories and cannot reach the engine.

import type { Editor } from "@tiptap/core";
import type { Fragment, Schema } from "@tiptap/pm/model";
import { EDIT_EVENT, EDIT_MARK, type Edit } from "./editor-events.ts";

let prepended: Fragment | undefined;

function paragraphs(schema: Schema, lines: string[]) {
  return lines.map((line) => schema.node("paragraph", null, line ? schema.text(line) : undefined));
}

const edits: Record<Edit, (editor: Editor, lines: string[]) => void> = {
  prepend({ view }, lines) {
    const nodes = paragraphs(view.state.schema, lines);
    const size = nodes.reduce((sum, node) => sum + node.nodeSize, 0);
    // This stays in the history, or undo after a send would bring the block back.
    view.dispatch(view.state.tr.insert(0, nodes));
    prepended = view.state.doc.content.cut(0, size);
  },

  takeBack({ view }) {
    const { doc, tr } = view.state;
    if (prepended && doc.content.size > prepended.size && doc.content.cut(0, prepended.size).eq(prepended)) {
      view.dispatch(tr.delete(0, prepended.size).setMeta("addToHistory", false));
    }
    prepended = undefined;
  },

  /** The lines are the number of old ones, those, and the new ones. The user may be typing, and must feel nothing. */
  swap({ view }, [count, ...lines]) {
    // The caret may have moved since the editor last looked.
    Object(view).domObserver?.flush?.();
    const { doc, schema, storedMarks, tr } = view.state;
    let size = 0;
    for (const [index, line] of lines.splice(0, Number(count)).entries()) {
      const node = doc.maybeChild(index);
      if (node?.textContent !== line) return;
      size += node.nodeSize;
    }
    tr.replaceWith(0, size, paragraphs(schema, lines)).setStoredMarks(storedMarks).setMeta("addToHistory", false);
    view.dispatch(view.hasFocus() ? tr.scrollIntoView() : tr);
  },

  /** After the selection and never in its place, so that nothing of the draft is lost. */
  insert(editor, lines) {
    editor.commands.setTextSelection(editor.state.selection.to);
    const { schema, tr } = editor.view.state;
    const text = schema.topNodeType.create(null, paragraphs(schema, lines));
    editor.view.dispatch(tr.replaceSelection(text.slice(1, text.content.size - 1)).scrollIntoView());
    editor.view.focus();
  },
};

// After an update this script runs again, and the earlier listener goes on serving.
addEventListener(
  EDIT_EVENT,
  (event) => {
    const { detail, target } = event as CustomEvent<unknown>;
    if (typeof detail !== "string" || !detail.startsWith(EDIT_MARK)) return;
    event.stopImmediatePropagation();
    const { editor } = target as { editor?: Editor };
    if (!editor) return;
    const [edit, ...lines] = detail.slice(EDIT_MARK.length).split("\n");
    edits[edit as Edit](editor, lines);
    // Tells the content script that it was done.
    event.preventDefault();
  },
  true,
);
