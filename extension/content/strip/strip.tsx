import { computed, signal } from "@preact/signals-core";
import { consented } from "../../preferences.ts";
import { accountProblem, chooseMainAccount } from "../account.ts";
import { say } from "../assets.ts";
import { draft, promptBox } from "../composer.ts";
import { failures, show } from "../engine.ts";
import { diagnostic, fault } from "../health.ts";
import { type Action, dismiss, notices } from "../notices.ts";
import { orphaned } from "../page.ts";
import { closeSearch, query, results, toggleSearch } from "../search.ts";
import { hasSelection, rememberSelection } from "../selection.ts";
import { type Visit, visit } from "../visit.ts";
import { copy } from "../writing.ts";
import { heading, Offered } from "./offered.tsx";
import { Button, IconButton, Line } from "./parts.tsx";
import { Search } from "./search.tsx";

/** The user has seen the fault, which the icon goes on showing. */
const faultClosed = signal(false);
const consentClosed = signal(false);
export const asksConsent = computed(() => consented.value === false && !consentClosed.value);

/** The failures that have words of their own. The engine's are English, and go to the diagnostic as codes. */
const CAUSES = ["model_unavailable", "storage_failed", "store_damaged", "limit_exceeded"] as const;

/** Nothing at all, unless there is something to add, to ask or to own up to. */
export function Strip() {
  const [here, problem, searching] = [visit.value, obstacle(), query.value !== undefined];
  const offered = here && !searching && promptBox.value && Offered(here);
  if (!(problem || offered || (here && (searching || hasSelection.value)) || notices.value.length > 0)) return null;
  return (
    <section
      aria-label={say("name")}
      onKeyDown={({ key, isComposing }) => key === "Escape" && !isComposing && closeSearch()}
    >
      {hasSelection.value && (
        <button type="button" class="card pill" onClick={rememberSelection}>
          <b class="name">{say("name")}</b> {say("rememberThis")}
        </button>
      )}
      {notices.value.map((notice) => (
        <Line key={notice} text={notice.text} said={notice.said}>
          {notice.actions?.map(({ name, run }) => (
            <Button key={name} name={name} run={() => [dismiss(notice), run()]} />
          ))}
          <IconButton icon="close" name={say("close")} onClick={() => dismiss(notice)} />
        </Line>
      ))}
      {problem && (
        <Line text={problem.text}>
          {problem.actions?.map((action) => (
            <Button key={action.name} {...action} />
          ))}
        </Line>
      )}
      {here && searching ? <Search here={here} /> : offered}
    </section>
  );
}

/** Why nothing is saved or added. Most reasons are not worth a word until there is a draft. */
function obstacle(): { text: string; actions?: Action[] } | undefined {
  const here = visit.value;
  const isWanted = draft.value !== "" || query.value !== undefined;
  if (orphaned.value && isWanted) return { text: say("orphaned") };
  if (asksConsent.value) {
    const close = { name: say("close"), run: () => (consentClosed.value = true) };
    return { text: say("unconsented"), actions: [{ name: say("start"), run: () => show("welcome") }, close] };
  }
  if (!here) return undefined;
  const [pause] = here.pauses.value;
  const resume = { name: say("resume"), run: () => pause && here.pause(pause, false) };
  if (pause) return isWanted ? { text: say(`${pause}Paused`), actions: [resume] } : undefined;
  if (fault.value && !faultClosed.value && query.value === undefined)
    return { text: say(`${fault.value}Fault`), actions: remedies() };

  const failure = Object.values(failures.value).find(Boolean);
  if (failure && isWanted) {
    const cause = say(CAUSES.find((code) => code === failure.code) ?? "otherFailure");
    return { text: say("failed", cause), actions: [copyDiagnostic()] };
  }
  if (accountProblem.value === "unconfirmed") {
    return { text: say("unconfirmed"), actions: [choice("useHere", true), choice("keepApart", false)] };
  }
  return isWanted ? hold(here) : undefined;
}

function hold({ project, statedProject }: Visit) {
  if (accountProblem.value === "switched") return { text: say("switched") };
  if (accountProblem.value === "unnamed") return { text: say("unnamed"), actions: [choice("useMain", true)] };
  const none = { name: say("noProject"), run: () => (statedProject.value = null) };
  return project.value === undefined ? { text: say("held"), actions: [none] } : undefined;
}

function choice(name: Parameters<typeof say>[0], isMain: boolean): Action {
  return { name: say(name), run: () => chooseMainAccount(isMain) };
}

function copyDiagnostic(): Action {
  return { name: say("diagnostic"), run: () => copy(diagnostic()) };
}

function remedies(): Action[] {
  return [
    { name: say("byHand"), run: toggleSearch },
    copyDiagnostic(),
    { name: say("close"), run: () => (faultClosed.value = true) },
  ];
}

/** For screen readers. It leaves out the cost, which changes too often to be worth hearing. */
export function announcement() {
  const [offer, notice, found] = [visit.value?.offer, notices.value.at(-1), results.value?.list];
  const count = offer?.latest.value?.items.length;
  const offered = found ? say("found", found.length) : count && heading(offer, count);
  const parts = [notice?.text, notice?.said, obstacle()?.text, offered].filter(Boolean);
  return parts.length > 0 ? `${say("name")}: ${parts.join(" ")}` : "";
}
