// The stand-in's page. It navigates without loading, and reuses elements as React does.

import { render } from "preact";
import { Composer } from "./composer.tsx";
import { chat, headerLoaded, navigate, sidebar, start } from "./state.ts";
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

function App() {
  const project = chat.value?.project;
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
        <div data-testid="chat-header">
          {headerLoaded.value && project && <Link to={`/project/${project}`} name="A project /" />}
          {headerLoaded.value && chat.value?.title}
        </div>
        <Transcript />
        <Composer />
      </main>
    </>
  );
}

start().then(() => render(<App />, document.getElementById("root")));
