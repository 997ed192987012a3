// What works anywhere in the window.

import { useLayoutEffect } from "preact/hooks";
import { droppedFiles } from "../files/dropped.ts";
import { startImport } from "../files/importing.ts";
import type { Library } from "../library.ts";
import { undoLast } from "../parts/toast.tsx";

const isTyping = ({ target }: Event) =>
  target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

function useListeners(listen: (options: { signal: AbortSignal }) => void) {
  useLayoutEffect(() => {
    const listening = new AbortController();
    listen({ signal: listening.signal });
    return () => listening.abort();
  }, []);
}

export function useShortcuts() {
  function onKeyDown(event: KeyboardEvent) {
    if (isTyping(event)) return;
    const search = document.querySelector<HTMLElement>("input[type=search]");
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) undoLast();
    else if (event.key === "/" && search) search.focus();
    else return;
    event.preventDefault();
  }
  useListeners((options) => addEventListener("keydown", onKeyDown, options));
}

/** When the element with the focus goes, a screen reader falls silent. The heading in sight takes over. */
export function useFocusRescue() {
  useListeners((options) => {
    let last: Element | null = null;
    addEventListener("focusin", () => (last = document.activeElement), options);
    const watcher = new MutationObserver(() => {
      if (last?.isConnected !== false || document.activeElement !== document.body) return;
      [...document.querySelectorAll<HTMLElement>("h1, .dialog-title h2")].at(-1)?.focus({ preventScroll: true });
    });
    watcher.observe(document.body, { subtree: true, childList: true });
    options.signal.addEventListener("abort", () => watcher.disconnect());
  });
}

/** Otherwise a file that missed the import form would take the page's place. */
export function useDropping(library: Library) {
  function onDrag(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    location.hash = "files";
    if (event.type === "drop") droppedFiles(event.dataTransfer).then((files) => startImport(library, files));
  }
  useListeners((options) => {
    addEventListener("dragover", onDrag, options);
    addEventListener("drop", onDrag, options);
  });
}
