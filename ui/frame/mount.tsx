import { effect } from "@preact/signals";
import { type ComponentChildren, type ComponentType, render } from "preact";
import { ChatSheet } from "../chats/sheet.tsx";
import { resumeDelayed } from "../delayed.ts";
import { isImporting } from "../files/importing.ts";
import { type Host, Surroundings } from "../host.ts";
import { describeFailure, type Library } from "../library.ts";
import { MemorySheet } from "../memories/sheet.tsx";
import { progressed } from "../overview/indexing.tsx";
import { dialogs, RaisedDialogs } from "../parts/dialog.tsx";
import { Logo } from "../parts/icon.tsx";
import { Toaster } from "../parts/toast.tsx";
import { language, phrases } from "../phrases.ts";
import { useKnownScopes } from "../scope.tsx";
import { Sheets } from "../sheets.tsx";
import { refresh, throttled } from "../tasks.ts";
import { common } from "../words.ts";
import { route } from "./route.ts";
import { StartFailure } from "./starting.tsx";
import "../app.css";

/** Background work reports many times a second. */
const REFRESH_MILLIS = 700;
const SHEETS = { MemorySheet, ChatSheet };

const words = phrases({ starting: ["Starting…", "正在启动…", "正在啟動…"] });

/** Fills the document with `Content`, and with all that the library's parts need around them. */
export async function mount(opening: Promise<Library>, host: Host, Content: ComponentType) {
  effect(() => {
    document.documentElement.lang = language.value;
    document.title = common.name;
  });
  document.body.replaceChildren();
  render(<Splash status={words.starting} />, document.body);
  try {
    const library = await opening;
    follow(library);
    resumeDelayed(library);
    render(
      <Surroundings value={{ library, host }}>
        <Content />
        <Overlays />
      </Surroundings>,
      document.body,
    );
  } catch (error) {
    render(
      <Splash status={<StartFailure failure={describeFailure(error)} isPage={host.kind === "page"} />} />,
      document.body,
    );
  }
}

function follow(library: Library) {
  const react = { records: throttled(refresh, REFRESH_MILLIS), progress: throttled(progressed, REFRESH_MILLIS) };
  // An import takes far smaller steps while it is being asked questions, and its own view has none to ask.
  library.onChange(({ type }) => (isImporting() && route.value.view === "files") || react[type]());
  // What is found by meaning changes when the model comes up.
  library.ready().then(refresh, refresh);
  addEventListener("focus", react.records);
}

function Splash({ status }: { status: ComponentChildren }) {
  return (
    <main class="splash">
      <Logo />
      <h1>{common.name}</h1>
      <div role="status">{status}</div>
    </main>
  );
}

function Overlays() {
  useKnownScopes();
  return (
    <Sheets value={SHEETS}>
      <RaisedDialogs />
      <Toaster active={dialogs.value.length === 0} />
    </Sheets>
  );
}
