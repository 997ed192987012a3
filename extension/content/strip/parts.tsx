import type { ComponentChildren } from "preact";
import { say } from "../assets.ts";
import { promptBox } from "../composer.ts";
import type { Action } from "../notices.ts";

interface IconButtonProps {
  id?: string;
  /** The style sheet draws it. */
  icon: "thumb" | "open" | "search" | "options" | "chevron" | "close";
  name: string;
  /** What it acts on, for a screen reader. */
  of?: string;
  flipped?: boolean;
  "aria-pressed"?: boolean;
  "aria-expanded"?: boolean;
  onClick(): void;
}

export function IconButton({ icon, name, of, flipped, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="icon" title={name} aria-label={of ? `${name}: ${of}` : name} {...rest}>
      <svg viewBox="0 0 16 16" class={flipped ? "flipped" : undefined} aria-hidden="true">
        <path class={icon} />
      </svg>
    </button>
  );
}

/** These vanish once pressed, and the focus must not vanish with them. */
export function Button({ name, said, run }: Action & { said?: string }) {
  const press = () => {
    promptBox.value?.focus();
    run();
  };
  return (
    <button type="button" onClick={press}>
      {name}
      {said && <Said text={` ${said}`} />}
    </button>
  );
}

/** The user's words are drawn by the style sheet, since a page's `find()` looks into closed shadow roots too. */
export function Said({ text }: { text: string }) {
  return <span class="said" data-text={text} />;
}

export function Line({ text, said, children }: { text: string; said?: string; children?: ComponentChildren }) {
  return (
    <div class="card line">
      <p>
        <b class="name">{say("name")}</b> {text} {said && <Said text={said} />}
      </p>
      {children}
    </div>
  );
}
