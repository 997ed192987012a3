import { effect } from "@preact/signals";
import { render } from "preact";
import { AddNote } from "./add-note.tsx";
import { Backup } from "./backup.tsx";
import { Import } from "./files/import.tsx";
import { type Host, Surroundings } from "./host.ts";
import { LANGUAGES, type Language } from "./language.ts";
import type { Library } from "./library.ts";
import { Memories } from "./memories.tsx";
import { Alert } from "./parts/alert.tsx";
import { refresh, useQuery } from "./tasks.ts";
import { TryPrompt } from "./try-prompt.tsx";
import { chooseLanguage, language, words } from "./words/index.ts";
import "./theme.css";
import "./app.css";

/** Fills the document with the library. */
export function showLibrary(opening: Promise<Library>, given: Host | "extension") {
  const host = typeof given === "string" ? { kind: given } : given;
  effect(() => {
    document.documentElement.lang = language.value;
    document.title = words.value.name;
  });
  // Until the model is up, answers come from keywords alone. `App` reports a failure.
  opening.then((library) => library.ready()).then(refresh, refresh);
  // Other tabs write too.
  addEventListener("focus", refresh);
  document.body.replaceChildren();
  render(<App opening={opening} host={host} />, document.body);
}

function App({ opening, host }: { opening: Promise<Library>; host: Host }) {
  const { answer: library, failure } = useQuery(() => opening, []);
  const model = useQuery(async () => (await opening).ready(), []);
  return (
    <>
      <header>
        <h1>{words.value.name}</h1>
        <LanguagePicker />
        <p>{words.value.tagline}</p>
      </header>
      <main>
        <Alert failure={failure ?? model.failure} />
        {library && (
          <Surroundings value={{ library, host }}>
            <Sections library={library} host={host} />
          </Surroundings>
        )}
        {!library && !failure && <p role="status">{words.value.starting}</p>}
      </main>
      <footer>{words.value.store[host.kind]}</footer>
    </>
  );
}

function Sections({ library, host }: { library: Library; host: Host }) {
  const scopes = useQuery(() => library.scopes(), []).answer ?? [];
  return (
    <div class="sections">
      <div class="tools">
        <TryPrompt library={library} scopes={scopes} />
        <AddNote library={library} scopes={scopes} />
        <Import />
        <Backup library={library} />
        {[host.banner, host.thisChat, host.backups, host.settings].map(
          (Slot) => Slot && <Slot key={Slot} library={library} />,
        )}
      </div>
      <Memories library={library} whenEmpty={words.value.empty[host.kind]} />
    </div>
  );
}

function LanguagePicker() {
  return (
    <select
      aria-label={words.value.language}
      value={language.value}
      onChange={(event) => chooseLanguage(event.currentTarget.value as Language)}
    >
      {Object.entries(LANGUAGES).map(([tag, name]) => (
        <option key={tag} value={tag} lang={tag}>
          {name}
        </option>
      ))}
    </select>
  );
}
