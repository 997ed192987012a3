import { render } from "preact";
import { preferredLanguage } from "../../../ui/language.ts";
import theme from "../../../ui/theme.css" with { type: "text" };
import { THEME_ATTRIBUTE } from "../selectors.ts";
import styles from "./strip.css" with { type: "text" };
import { Announcement, Strip, type StripProps } from "./strip.tsx";

const GAP = 6;
/** With less room than this above the prompt box, the strip goes below it if there is more. */
const LEAST_ROOM = 140;

/** Draws the strip in a closed shadow root, outside the page's own tree, so that neither reads or restyles the other. */
export function mountStrip(props: StripProps) {
  const host = document.createElement("aforesaid-strip");
  const shadow = host.attachShadow({ mode: "closed" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(theme + styles);
  shadow.adoptedStyleSheets = [sheet];
  const frame = shadow.appendChild(document.createElement("div"));
  frame.className = "frame";
  frame.lang = preferredLanguage();
  render(<Strip {...props} />, frame);
  const status = shadow.appendChild(document.createElement("div"));
  Object.assign(status, { className: "unseen", role: "status", lang: frame.lang });
  render(<Announcement visit={props.visit} />, status);

  // The page pulls stray keys into its editor, which would steal Space and Enter from our buttons.
  for (const type of ["keydown", "keypress", "keyup"]) host.addEventListener(type, (event) => event.stopPropagation());
  // A click leaves the caret in the draft.
  host.addEventListener("mousedown", (event) => event.preventDefault());

  let anchor: Element | undefined;
  let scheduled = false;

  function place() {
    scheduled = false;
    if (!anchor || frame.childElementCount === 0) return;
    const { left, width, top, bottom } = anchor.getBoundingClientRect();
    const below = top < LEAST_ROOM && innerHeight - bottom > top;
    const mode = document.documentElement.getAttribute(THEME_ATTRIBUTE);
    Object.assign(frame.style, {
      left: `${left}px`,
      width: `${width}px`,
      top: below ? `${bottom + GAP}px` : "auto",
      bottom: below ? "auto" : `${innerHeight - top + GAP}px`,
      maxHeight: `min(50vh, ${(below ? innerHeight - bottom : top) - 2 * GAP}px)`,
      colorScheme: mode === "dark" || mode === "light" ? mode : "light dark",
    });
  }

  function schedule() {
    if (!scheduled) requestAnimationFrame(place);
    scheduled = true;
  }

  new MutationObserver(schedule).observe(frame, { childList: true });
  const resizes = new ResizeObserver(schedule);
  addEventListener("resize", schedule);
  addEventListener("scroll", schedule, { capture: true, passive: true });

  return {
    /** With no prompt box, as on every page that we do not read, the strip leaves the document. */
    placeAbove(box: Element | undefined) {
      if (box !== anchor) {
        resizes.disconnect();
        if (box) resizes.observe(box);
        anchor = box;
      }
      if (!box) return host.remove();
      if (!host.isConnected) document.body.append(host);
      schedule();
    },
  };
}
