import type { ComponentChildren } from "preact";

/** A card that screen readers list as a region. Its heading has the given id, so that a field can borrow its name. */
export function Section({ id, title, children }: { id: string; title: string; children: ComponentChildren }) {
  return (
    <section aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}
