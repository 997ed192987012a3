import { effect } from "@preact/signals";
import { render } from "preact";
import { AddNote } from "./add-note.tsx";
import { Alert } from "./alert.tsx";
import { Backup } from "./backup.tsx";
import { Import } from "./import.tsx";
import { LANGUAGES, type Language } from "./language.ts";
import type { Library } from "./library.ts";
import { Memories } from "./memories.tsx";
import { refresh, useQuery } from "./tasks.ts";
import { TryPrompt } from "./try-prompt.tsx";
import { chooseLanguage, language, words } from "./words/index.ts";
import "./theme.css";
import "./app.css";

export type Host = "page" | "extension";

/** Fills the document with the library. */
export function showLibrary(opening: Promise<Library>, host: Host) {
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
        {library && <Sections library={library} host={host} />}
        {!library && !failure && <p role="status">{words.value.starting}</p>}
      </main>
      <footer>{words.value.store[host]}</footer>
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
        <Import library={library} />
        <Backup library={library} />
      </div>
      <Memories library={library} whenEmpty={words.value.empty[host]} />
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
