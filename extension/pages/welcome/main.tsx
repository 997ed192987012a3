// The first-run page.

import { Import } from "../../../ui/files/import.tsx";
import { useDropping } from "../../../ui/frame/gestures.ts";
import { mount } from "../../../ui/frame/mount.tsx";
import { route } from "../../../ui/frame/route.ts";
import { Icon, type IconName, Logo } from "../../../ui/parts/icon.tsx";
import { Section } from "../../../ui/parts/section.tsx";
import { attempt } from "../../../ui/parts/toast.tsx";
import { LanguageChoice } from "../../../ui/settings/language.tsx";
import { common } from "../../../ui/words.ts";
import { consent, consented } from "../../preferences.ts";
import { CLAUDE } from "../../site.ts";
import { AccessNotice } from "../banner.tsx";
import { extensionHost } from "../host.ts";
import { library } from "../remote.ts";
import { WeeklyBackup } from "../settings/backup.tsx";
import { Shortcuts } from "../settings/view.tsx";
import { GuidedCheck } from "./check.tsx";
import { Trial } from "./trial.tsx";
import { words } from "./words.ts";

function Welcome() {
  useDropping(library);
  return (
    <div class="first-run">
      <header class="row spread">
        <p class="brand">
          <Logo />
          {common.name}
        </p>
        <LanguageChoice />
      </header>
      <main>
        <div class="opening">
          <h1>{words.title}</h1>
          <p>{words.lead}</p>
        </div>
        <AccessNotice />
        <div class="promises">
          <Fact icon="chat" title={words.reads} text={words.readsText} />
          <Fact icon="lock" title={words.stays} text={words.staysText} />
          <Fact icon="search" title={words.misses} text={words.missesText} />
        </div>
        <Start />
        {consented.value && <GuidedCheck />}
        <Trial />
        <Import />
        <WeeklyBackup />
        <Section title={words.shortcuts} hint={words.shortcutsHint}>
          <Shortcuts />
        </Section>
      </main>
    </div>
  );
}

/** Under what is read and where it stays, so that the user has seen what they agree to. */
function Start() {
  if (consented.value === undefined) return null;
  return consented.value ? (
    <div class="row start">
      <a class="button primary" href={`${CLAUDE}/new`} target="_blank" rel="noopener">
        {words.openClaude}
      </a>
      <a href="library.html" target="_blank" rel="noopener">
        {words.openLibrary}
      </a>
    </div>
  ) : (
    <div class="notice stack start">
      <p>{words.agreeing}</p>
      <button type="button" class="primary" onClick={() => attempt(consent)}>
        {words.agree}
      </button>
    </div>
  );
}

function Fact({ icon, title, text }: { icon: IconName; title: string; text: string }) {
  return (
    <div>
      <h2>
        <Icon name={icon} />
        {title}
      </h2>
      <p>{text}</p>
    </div>
  );
}

// The import links to the library's views, and of those this page has only its own.
route.subscribe(({ view }) => {
  if (!view || view === "files") return;
  chrome.tabs.create({ url: `/library.html${location.search}${location.hash}` });
  history.replaceState(null, "", location.pathname + location.search);
});

mount(Promise.resolve(library), extensionHost, Welcome);
