// The chats that the page lists: in its sidebar, and on a Project's page.

import { effect, type ReadonlySignal } from "@preact/signals-core";
import { Debounced } from "./debounced.ts";
import { ask } from "./engine.ts";
import { CHAT_LINK, DIALOG, MAIN, PATHS, SIDEBAR } from "./selectors.ts";

const LIST_MILLIS = 1000;

const links = () => [...document.querySelectorAll<HTMLAnchorElement>(CHAT_LINK)];

function idsOf(some: HTMLAnchorElement[]) {
  const own = some.filter(({ origin }) => origin === location.origin);
  return [...new Set(own.flatMap(({ pathname }) => PATHS.chat.exec(pathname)?.[1] ?? []))];
}

export const listedChats = () => idsOf(links());

export function sidebarChats() {
  return idsOf(links().filter((link) => link.closest(SIDEBAR)));
}

/** An export does not say which Project a chat was in, so imported chats move when the Project's page lists them. */
export class ProjectList {
  /** These were there before the address changed, and may be another Project's. */
  readonly #leftOver = new Map(links().map((link) => [link, link.href]));
  readonly #listed = new Debounced<string[]>(LIST_MILLIS, (one, other) => `${one}` === `${other}`);
  readonly stop: () => void;

  /** `scope` is undefined while the Project is held or paused. */
  constructor(scope: ReadonlySignal<string | undefined>) {
    this.stop = effect(() => {
      const [ids, home] = [this.#listed.stable.value, scope.value];
      if (ids?.length && home) ask("moveChats", ids, home);
    });
  }

  look() {
    const isOwn = (link: HTMLAnchorElement) =>
      link.closest(MAIN) && !link.closest(`${SIDEBAR}, ${DIALOG}`) && this.#leftOver.get(link) !== link.href;
    this.#listed.see(idsOf(links().filter(isOwn)));
  }
}
