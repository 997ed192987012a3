import { type Signal, signal, useSignal } from "@preact/signals";
import { useLibrary } from "./host.ts";
import { FormDialog } from "./parts/dialog.tsx";
import { bound, Choice, Field, into } from "./parts/fields.tsx";
import { phrases } from "./phrases.ts";
import { useQuery } from "./tasks.ts";
import { common } from "./words.ts";

export const MAIN_SCOPE = "default";

/** The engine knows the scope of the page's sample data by this start of its name. */
export const SAMPLE_PREFIX = "aforesaid-sample-";

/** Nothing of the user's own is put among the sample's data. */
export const ownScope = (scope = MAIN_SCOPE) => (scope.startsWith(SAMPLE_PREFIX) ? MAIN_SCOPE : scope);

const words = phrases({
  scope: ["Scope", "范围", "範圍"],
  all: ["All scopes", "全部范围", "全部範圍"],
  main: ["Main", "主范围", "主範圍"],
  account: [(id: string) => `Account ${id}`, "账号 {0}", "帳號 {0}"],
  project: [(id: string) => `Project ${id}`, "项目 {0}", "專案 {0}"],
  another: ["A new scope…", "新建范围…", "新增範圍…"],
  name: ["Name of the new scope", "新范围的名称", "新範圍的名稱"],
  moveTo: [(what: string) => `Move ${what}`, "移动 {0}", "移動 {0}"],
});

/** The scope that the lists are narrowed to, if any. It stays from one view to the next. */
export const shownScope = signal<string | undefined>(undefined);

const MOST_RESULTS = 50;

/** The options for a search of one scope, or of all. */
export const searching = (scope: string | undefined) => ({ scope, allScopes: !scope, limit: MOST_RESULTS });

const known = signal<{ scopes: string[]; names: Record<string, string> }>({ scopes: [], names: {} });

export const knownScopes = () => [...new Set([MAIN_SCOPE, ...known.value.scopes])];

/** Keeps the scopes and their names up to date for all that shows them. */
export function useKnownScopes() {
  const library = useLibrary();
  useQuery(async () => {
    const [scopes, { scopeNames }] = await Promise.all([library.scopes(), library.settings()]);
    known.value = { scopes, names: scopeNames };
    if (shownScope.value && !knownScopes().includes(shownScope.value)) shownScope.value = undefined;
  }, []);
}

/** claude.ai names accounts and Projects by UUID, of which the first group is enough to tell them apart. */
const UUID = /^(?:account-)?([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

export function scopeName(scope: string): string {
  const { names } = known.value;
  if (Object.hasOwn(names, scope)) return names[scope] ?? scope;
  if (scope === MAIN_SCOPE) return words.main;
  const [account = "", ...rest] = scope.split("/");
  if (rest.length === 0) return account.replace(UUID, (_, id) => words.account(id));
  const project = rest.join("/").replace(UUID, (_, id) => words.project(id));
  return account === MAIN_SCOPE ? project : `${scopeName(account)} / ${project}`;
}

const optionsWith = (...more: string[]) =>
  [...new Set([...knownScopes(), ...more])].map((scope) => [scope, scopeName(scope)] as const);

const ownOptionsWith = (...more: string[]) => optionsWith(...more).filter(([scope]) => scope === ownScope(scope));

/** Most people have one scope, and never see this. */
export function ScopeFilter() {
  if (knownScopes().length === 1) return null;
  const options = [[undefined, words.all] as const, ...optionsWith()];
  return <Choice label={words.scope} value={shownScope.value} options={options} onChange={into(shownScope)} />;
}

/** For a view that shows one scope at a time. */
export function ShownScopePicker() {
  if (knownScopes().length === 1) return null;
  const choose = (scope: string) => (shownScope.value = scope === MAIN_SCOPE ? undefined : scope);
  return (
    <div class="filters">
      <Choice label={words.scope} value={shownScope.value ?? MAIN_SCOPE} options={optionsWith()} onChange={choose} />
    </div>
  );
}

/** Where something new goes, unless it is only `forReading`. */
export function ScopePicker({ scope, forReading }: { scope: Signal<string>; forReading?: boolean }) {
  const options = (forReading ? optionsWith : ownOptionsWith)(scope.value);
  if (options.length === 1) return null;
  return (
    <Field label={words.scope}>
      <Choice value={scope.value} options={options} onChange={into(scope)} />
    </Field>
  );
}

/** A list that is narrowed to another scope would not show what has just been added to this one. */
export function reveal(scope: string) {
  if (shownScope.value !== scope) shownScope.value = undefined;
}

/** Names a row's scope where that is not plain already. */
export function ScopeTag({ scope }: { scope: string }) {
  if (scope === (shownScope.value ?? MAIN_SCOPE)) return null;
  return <span class="tag">{scopeName(scope)}</span>;
}

interface MoveProps {
  /** What is being moved: "3 chats". */
  what: string;
  onMove: (scope: string) => Promise<unknown>;
  onClose: () => void;
}

/** A scope exists by holding something, so this is also where one is made. */
export function MoveDialog({ what, onMove, onClose }: MoveProps) {
  const scope = useSignal<string | undefined>(ownOptionsWith().length > 1 ? MAIN_SCOPE : undefined);
  const name = useSignal("");
  const move = () => onMove(scope.value ?? `${MAIN_SCOPE}/${name.value.trim()}`);
  return (
    <FormDialog title={words.moveTo(what)} action={common.move} onSubmit={move} onClose={onClose}>
      <Field label={words.scope}>
        <Choice
          value={scope.value}
          options={[...ownOptionsWith(), [undefined, words.another]]}
          onChange={into(scope)}
        />
      </Field>
      {scope.value === undefined && (
        <Field label={words.name}>
          <input required pattern=".*\S.*" maxLength={100} {...bound(name)} />
        </Field>
      )}
    </FormDialog>
  );
}
