import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./icon.tsx";

/** A view's heading, with its controls beside it. The heading takes the focus when the view is entered. */
export function ViewTitle({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="view-title">
      <h1 tabIndex={-1}>{title}</h1>
      {children}
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
