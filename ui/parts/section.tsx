import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

/** A card that screen readers list as a region. */
export function Section({ title, hint, children }: { title: string; hint?: string; children?: ComponentChildren }) {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {hint && <p class="hint">{hint}</p>}
      {children}
    </section>
  );
}
