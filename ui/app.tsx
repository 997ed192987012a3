import { useSignal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Chats, KEPT } from "./chats/view.tsx";
import { Files } from "./files/view.tsx";
import { useDropping, useFocusRescue, useShortcuts } from "./frame/gestures.ts";
import { mount } from "./frame/mount.tsx";
import { Navigation, type ViewName, viewNames } from "./frame/navigation.tsx";
import { Notices } from "./frame/notices.tsx";
import { route } from "./frame/route.ts";
import { type Host, useHost, useLibrary } from "./host.ts";
import type { Library } from "./library.ts";
import { Memories } from "./memories/view.tsx";
import { Overview } from "./overview/view.tsx";
import { closeDialogs } from "./parts/dialog.tsx";
import { AboutMe } from "./profile/view.tsx";
import { TryPrompt } from "./prompt/view.tsx";
import { Review } from "./review/view.tsx";
import { MAIN_SCOPE } from "./scope.tsx";
import { Settings } from "./settings/view.tsx";
import { openChat, openMemory } from "./sheets.tsx";

const VIEWS: Record<ViewName, ComponentType> = {
  chat: ThisChat,
  about: AboutMe,
  memories: Memories,
  review: Review,
  chats: Chats,
  prompt: TryPrompt,
  overview: Overview,
  files: Files,
  settings: Settings,
};

/** Fills the document with the library. */
export const showLibrary = (opening: Promise<Library>, host: Host) => mount(opening, host, App);

function App() {
  const library = useLibrary();
  const { thisChat, banner: Banner } = useHost();
  const names = (Object.keys(VIEWS) as ViewName[]).filter((name) => name !== "chat" || thisChat);
  const home = useHome();
  const name = names.find((name) => name === route.value.view) ?? home;
  const View = name && VIEWS[name];
  useShortcuts();
  useFocusRescue();
  useDropping(library);
  useArrival(name);

  useEffect(() => {
    const { view, detail } = route.value;
    closeDialogs();
    if (!detail || detail === KEPT) return;
    // So that the same link works a second time, and a reload does not reopen what was closed.
    history.replaceState(null, "", `#${view}`);
    if (view === "memories") openMemory(detail);
    if (view === "chats") openChat(detail);
  }, [route.value]);

  return (
    <div class="app">
      <Navigation views={names} current={name} />
      <main aria-label={name && viewNames[name]}>
        {Banner && <Banner library={library} />}
        <Notices view={name} />
        {View && <View />}
      </main>
    </div>
  );
}

/** The view that opens first: the open chat, or the user's profile once there is one. */
function useHome() {
  const library = useLibrary();
  const { thisChat } = useHost();
  const home = useSignal<ViewName | undefined>(thisChat && "chat");
  useEffect(() => {
    if (thisChat) return;
    // The view itself tells of a store that fails.
    const counting = library.count({ scope: MAIN_SCOPE, tier: "core" }).catch(() => 0);
    counting.then((lines) => (home.value = lines > 0 ? "about" : "memories"));
  }, []);
  return home.value;
}

/** Going to a view starts at its heading, as going to a page would. */
function useArrival(view: ViewName | undefined) {
  const last = useRef(view);
  useLayoutEffect(() => {
    const before = last.current;
    last.current = view;
    if (before === view || before === undefined) return;
    scrollTo(0, 0);
    document.querySelector("h1")?.focus({ preventScroll: true });
  }, [view]);
}

function ThisChat() {
  const { thisChat: Content } = useHost();
  const library = useLibrary();
  return Content && <Content library={library} />;
}
