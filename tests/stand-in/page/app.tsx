// The stand-in's page. It navigates without loading, and reuses elements as React does.

import { useSignal } from "@preact/signals";
import { render } from "preact";
import { Composer } from "./composer.tsx";
import { hooks, label } from "./markup.ts";
import { chat, headerLoaded, navigate, options, projectChats, sidebar, start } from "./state.ts";
import { Transcript } from "./transcript.tsx";
import "./app.css";

function Link({ to, name }: { to: string; name: string }) {
  const go = (event: Event) => {
    event.preventDefault();
    navigate(to);
  };
  return (
    <a href={to} onClick={go}>
      {name}
    </a>
  );
}

function Title() {
  if (options.layout !== "merged" || options.markup !== "usual" || !chat.value?.title) return chat.value?.title;
  return (
    <div data-testid="session-title-split">
      <h2>
        <button type="button">{chat.value.title}</button>
      </h2>
    </div>
  );
}

function Header() {
  const sharing = useSignal(false);
  const project = chat.value?.project;
  return (
    <header class="heading" {...hooks({ "data-testid": "chat-header" })}>
      {headerLoaded.value && project && <Link to={`/project/${project}`} name="A project /" />}
      {headerLoaded.value && <Title />}
      {chat.value && (
        <button type="button" {...hooks({ "data-testid": "share-button" })} onClick={() => (sharing.value = true)}>
          {label("share")}
        </button>
      )}
      {sharing.value && (
        <dialog ref={(dialog) => void dialog?.showModal()} onClose={() => (sharing.value = false)}>
          <h2>{label("share")}</h2>
          <p>Anyone with the link can read this chat.</p>
        </dialog>
      )}
    </header>
  );
}

function App() {
  return (
    <>
      <nav>
        <b>Stand-in</b>
        <Link to="/new" name="New chat" />
        {/* A decoy: it says nothing about the open chat. */}
        <Link to="/project/99999999-9999-4999-8999-999999999999" name="Starred project" />
        {sidebar.value.map(({ id, title }) => (
          <Link key={id} to={`/chat/${id}`} name={title} />
        ))}
      </nav>
      <main>
        <Header />
        {projectChats.value.map(({ id, title }) => (
          <Link key={id} to={`/chat/${id}`} name={title} />
        ))}
        <Transcript />
        <Composer />
      </main>
    </>
  );
}

start().then(() => render(<App />, document.getElementById("root")));
