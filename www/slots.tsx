// The parts of the library that only the page has.

import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { LoadProgress } from "../js/index.ts";
import { running } from "../ui/files/importing.ts";
import { whereStored } from "../ui/frame/navigation.tsx";
import { route } from "../ui/frame/route.ts";
import type { Slot } from "../ui/host.ts";
import { Section } from "../ui/parts/section.tsx";
import { Empty } from "../ui/parts/view.tsx";
import { shownScope } from "../ui/scope.tsx";
import { LanguageChoice } from "../ui/settings/language.tsx";
import { SyncSection } from "../ui/sync/section.tsx";
import { useAction, useQuery } from "../ui/tasks.ts";
import { common, percent } from "../ui/words.ts";
import { ownPack } from "./model.tsx";
import { isModelCached, update } from "./offline.ts";
import { focusOn, SampleButton, sampleScope } from "./sample.tsx";
import { words } from "./words.ts";

/** From the cache the model loads sooner than this, and a banner would only flash. */
const SLOW_MILLIS = 2500;

const slowLoad = signal<number | undefined>(undefined);
const installer = signal<(Event & { prompt(): Promise<unknown> }) | undefined>(undefined);
let loadBegan: number | undefined;

export function onModelProgress({ bytes, totalBytes }: LoadProgress) {
  loadBegan ??= performance.now();
  slowLoad.value = bytes < totalBytes && performance.now() - loadBegan > SLOW_MILLIS ? bytes / totalBytes : undefined;
}

addEventListener("beforeinstallprompt", (event) => {
  installer.value = event as typeof installer.value;
});

export const Banner: Slot = ({ library }) => {
  const { failure } = useQuery(() => library.ready(), []);
  const sample = sampleScope();
  const isAlone = shownScope.value === sample;
  const { view } = route.value;
  const isListed = view === "about" ? isAlone : ["", "memories"].includes(view) && (isAlone || !shownScope.value);
  return (
    <>
      {slowLoad.value !== undefined && !failure && <p class="notice">{words.loading(percent(slowLoad.value))}</p>}
      {update.value && !running.value && (
        <div class="notice row spread">
          <p>{words.updated}</p>
          <button type="button" onClick={() => update.value?.postMessage("update")}>
            {words.reload}
          </button>
        </div>
      )}
      {sample && isListed && (
        <div class="notice row spread">
          <p>
            {isAlone ? words.sampleShown : words.sampleAmong}{" "}
            {/* biome-ignore lint/a11y/useValidAnchor: it goes to that view */}
            <a href="#prompt" onClick={() => focusOn(sample)}>
              {words.trySample}
            </a>
          </p>
          <SampleButton library={library} look="link" />
        </div>
      )}
    </>
  );
};

const PrivacyLink = () => (
  <a href="privacy/" hrefLang="en">
    {words.privacy}
  </a>
);

export const Welcome: Slot = ({ library }) => (
  <Empty icon="memories" title={words.welcome}>
    <p>{words.pitch}</p>
    <div class="row">
      <a class="button primary" href="#files">
        {common.importHistory}
      </a>
      <SampleButton library={library} />
    </div>
    <p class="hint">
      {whereStored.page} <PrivacyLink />
    </p>
    <LanguageChoice />
  </Empty>
);

export const PageSettings: Slot = ({ library }) => (
  <>
    <SyncSection library={library} />
    <ThisPage library={library} />
  </>
);

const ThisPage: Slot = ({ library }) => {
  const { answer: isPersistent } = useQuery(() => navigator.storage.persisted(), []);
  const worksOffline = useWorksOffline();
  const wasRefused = useSignal(false);
  const { start } = useAction();

  async function persist() {
    wasRefused.value = !(await navigator.storage.persist());
  }

  async function install() {
    await installer.value?.prompt();
    installer.value = undefined;
  }

  return (
    <Section title={words.page} hint={whereStored.page}>
      <p>
        {worksOffline ? words.offline : words.notOffline} {isPersistent ? words.persistent : words.evictable}
      </p>
      <div class="row">
        {installer.value && (
          <button type="button" class="primary" onClick={() => start(install)}>
            {words.install}
          </button>
        )}
        {!isPersistent && (
          <button type="button" onClick={() => start(persist)}>
            {words.persist}
          </button>
        )}
        <SampleButton library={library} />
      </div>
      <PrivacyLink />
      <p class="hint" role="status">
        {wasRefused.value && words.refused}
      </p>
    </Section>
  );
};

/** A cache does not tell of its changes, so it is looked at until the model is there. */
function useWorksOffline() {
  const works = useSignal(false);
  useEffect(() => {
    async function look() {
      works.value ||= await isModelCached(ownPack);
    }
    look();
    const timer = setInterval(look, 1000);
    return () => clearInterval(timer);
  }, []);
  return works.value;
}
