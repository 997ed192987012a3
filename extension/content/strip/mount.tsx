import { effect } from "@preact/signals-core";
import { render } from "preact";
import { assets, language } from "../assets.ts";
import { boxAround, promptBox } from "../composer.ts";
import { STRIP } from "../notices.ts";
import { layout, orphaned } from "../page.ts";
import { THEME_ATTRIBUTE } from "../selectors.ts";
import { visit } from "../visit.ts";
import { Said } from "./parts.tsx";
import { announcement, asksConsent, Strip } from "./strip.tsx";

const GAP = 6;
/** With less room than this above the prompt box, the strip goes below it if there is more. */
const LEAST_ROOM = 140;
/** What the user types or pastes in the strip. The page would pull it into its editor, and could read it. */
const PRIVATE_EVENTS =
  "keydown keypress keyup beforeinput input paste compositionstart compositionupdate compositionend";

/**
 * Draws the strip in a closed shadow root, outside the page's own tree, so that neither reads or restyles the other.
 * Its components hold no state: it is drawn anew whenever a signal that they read changes.
 */
export function mountStrip() {
  const host = document.createElement(STRIP);
  const shadow = host.attachShadow({ mode: "closed" });
  const add = (name: string, properties: object) =>
    shadow.appendChild(Object.assign(document.createElement(name), properties));
  const frame = add("div", { className: "frame", lang: language });
  // A screen reader announces changes only to a status that was there before.
  const status = add("div", { className: "unseen", role: "status", lang: language });
  // Firefox lets no content script adopt a style sheet.
  const style = add("style", {});
  assets.subscribe((loaded) => (style.textContent = loaded?.styles.strip ?? ""));

  for (const type of PRIVATE_EVENTS.split(" ")) addEventListener(type, (event) => keepFromPage(event, shadow), true);
  // A click leaves the caret in the draft, so that Enter still sends.
  frame.addEventListener("mousedown", (event) => {
    if ((event.target as HTMLInputElement).type !== "text") event.preventDefault();
  });
  frame.addEventListener("click", (event) => {
    const { control } = (event.target as Element).closest("label") ?? {};
    if (!control || event.target === control) return;
    // A label would focus its box as it ticks it.
    event.preventDefault();
    control.click();
  });

  // Firefox may run this before the body's content is parsed, and the strip has to come last in the tab order.
  addEventListener("DOMContentLoaded", () => {
    if (host.isConnected) document.body.append(host);
    layout.value++;
  });

  let scheduled = false;
  function schedule() {
    if (scheduled || frame.childElementCount === 0) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      place(frame);
    });
  }
  const resizes = new ResizeObserver(schedule);
  addEventListener("resize", schedule);
  addEventListener("scroll", schedule, { capture: true, passive: true });

  effect(() => {
    if (!assets.value) return;
    render(<Strip />, frame);
    const text = announcement();
    render(<Said key={text} text={text} />, status);
    schedule();
  });
  effect(() => {
    if (promptBox.value) resizes.observe(boxAround(promptBox.value));
    return () => resizes.disconnect();
  });
  effect(() => {
    layout.value;
    schedule();
    // On the pages that we do not read, the strip leaves the document.
    if (!(orphaned.value ? promptBox.value : visit.value || asksConsent.value)) return host.remove();
    if (host.isConnected) return;
    // After an update, the new script's strip takes the place of the old one's.
    const other = document.querySelector(STRIP);
    if (other && orphaned.value) return;
    other?.remove();
    document.body?.append(host);
  });
}

/** The event stops before the page's first listener, and the strip's own handlers get a copy that stays inside it. */
function keepFromPage(event: Event, shadow: ShadowRoot) {
  if (event.target !== shadow.host) return;
  event.stopImmediatePropagation();
  if (!event.isTrusted) return;
  const { key, isComposing } = event as KeyboardEvent;
  // In Firefox a keyboard event would leave the shadow root, and be stopped like the first.
  const copy = Object.assign(new Event(event.type, { bubbles: true, cancelable: true }), { key, isComposing });
  if (shadow.activeElement?.dispatchEvent(copy) === false) event.preventDefault();
}

function place({ style }: HTMLElement) {
  // With no prompt box it hangs under the page's header, on the right.
  const corner = new DOMRect(Math.max(GAP, innerWidth - 560), 54, Math.min(544, innerWidth - 2 * GAP), 0);
  const { left, width, top, bottom } = promptBox.value ? boxAround(promptBox.value).getBoundingClientRect() : corner;
  const below = top < LEAST_ROOM && innerHeight - bottom > top;
  const mode = document.documentElement.getAttribute(THEME_ATTRIBUTE);
  Object.assign(style, {
    left: `${left}px`,
    width: `${width}px`,
    top: below ? `${bottom + GAP}px` : "auto",
    bottom: below ? "auto" : `${innerHeight - top + GAP}px`,
    maxHeight: `min(55vh, ${(below ? innerHeight - bottom : top) - 2 * GAP}px)`,
    colorScheme: mode === "dark" || mode === "light" ? mode : "light dark",
  });
}
