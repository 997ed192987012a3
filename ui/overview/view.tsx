import { useSignal } from "@preact/signals";
import { whereStored } from "../frame/navigation.tsx";
import { useHost, useLibrary } from "../host.ts";
import type { Library } from "../library.ts";
import { Alert } from "../parts/alert.tsx";
import { into, optionsOf } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { ViewTitle } from "../parts/view.tsx";
import { ScopeFilter, shownScope } from "../scope.tsx";
import { useAction, useQuery } from "../tasks.ts";
import { bytes, figure, kinds } from "../words.ts";
import { Bars, Months } from "./charts.tsx";
import { Indexing } from "./indexing.tsx";
import { words } from "./words.ts";

export function Overview() {
  const library = useLibrary();
  const { answer: overview, failure } = useQuery(
    () => library.overview({ scope: shownScope.value }),
    [shownScope.value],
  );
  const total = (name: string, count: number) => (
    <div class="card">
      <dt>{name}</dt>
      <dd>{figure(count)}</dd>
    </div>
  );
  return (
    <>
      <ViewTitle title={words.title}>
        <ScopeFilter />
      </ViewTitle>
      <Alert failure={failure} />
      {overview && (
        <dl class="totals">
          {total(words.memories, overview.memories)}
          {total(words.chats, overview.chats)}
          {total(words.sent, overview.used.memories)}
          {total(words.tokens, overview.used.tokens)}
        </dl>
      )}
      <div class="columns">
        {overview && overview.byMonth.length > 0 && (
          <Section title={words.overTime}>
            <Months counts={overview.byMonth} />
          </Section>
        )}
        {overview && overview.memories > 0 && (
          <Section title={words.byKind}>
            <Bars counts={optionsOf(kinds).map(([kind, name]) => [name, overview.byKind[kind] ?? 0])} />
          </Section>
        )}
        <Storage />
        <Section title={words.indexing}>
          <Indexing always />
        </Section>
      </div>
    </>
  );
}

function Storage() {
  const library = useLibrary();
  const { kind } = useHost();
  const { answer: space } = useQuery(() => navigator.storage.estimate(), []);
  const verdict = useSignal<Awaited<ReturnType<Library["verify"]>> | undefined>(undefined);
  const { start, busy, failure } = useAction();
  const { chats = 0, memories = 0, damaged = [] } = verdict.value ?? {};

  async function discard() {
    await library.verify({ discard: true });
    verdict.value = await library.verify();
  }

  return (
    <Section title={words.storage} hint={whereStored[kind]}>
      {space && kind !== "computer" && <p>{words.used(bytes(space.usage ?? 0), bytes(space.quota ?? 0))}</p>}
      <div class="row">
        <button type="button" aria-disabled={busy} onClick={() => start(() => library.verify().then(into(verdict)))}>
          {words.verify}
        </button>
        {damaged.length > 0 && (
          <button type="button" class="danger" aria-disabled={busy} onClick={() => start(discard)}>
            {words.discard}
          </button>
        )}
      </div>
      <p role="status">
        {verdict.value && (damaged.length > 0 ? words.damaged(damaged.length) : words.sound(chats, memories))}
      </p>
      <Alert failure={failure} />
    </Section>
  );
}
