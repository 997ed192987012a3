import { useSignal } from "@preact/signals";
import { useLibrary } from "../../../ui/host.ts";
import { Alert } from "../../../ui/parts/alert.tsx";
import { into } from "../../../ui/parts/fields.tsx";
import { Notice } from "../../../ui/parts/notice.tsx";
import { Section } from "../../../ui/parts/section.tsx";
import { useAction } from "../../../ui/tasks.ts";
import { Diagnostic } from "../diagnostic.tsx";
import { Check, type CheckStatus, STEPS } from "./checking.ts";
import { causes, stepNames, checkWords as words } from "./words.ts";

export function GuidedCheck() {
  const library = useLibrary();
  const [check, status] = [useSignal<Check | undefined>(undefined), useSignal<CheckStatus | undefined>(undefined)];
  const { start, busy, failure } = useAction();

  async function run() {
    check.value = new Check(library);
    await check.value.run(into(status));
    // The user has been in the chats' tabs, and the verdict is here.
    const { id } = (await chrome.tabs.getCurrent()) ?? {};
    if (id) await chrome.tabs.update(id, { active: true });
    await check.value.tidy();
  }

  const isUnderWay = busy && status.value?.step && !status.value.failure;
  return (
    <Section title={words.title} hint={words.hint}>
      <div class="stack" role="status">
        {status.value && <Steps {...status.value} />}
      </div>
      <button
        type="button"
        aria-disabled={busy && !isUnderWay}
        onClick={() => (isUnderWay ? check.value?.stop() : start(run))}
      >
        {isUnderWay ? words.stop : status.value ? words.again : words.start}
      </button>
      <Alert failure={failure} />
    </Section>
  );
}

function Steps({ step, failure }: CheckStatus) {
  const reached = step ? STEPS.indexOf(step) : STEPS.length;
  return (
    <>
      <ol class="steps">
        {STEPS.map((name, index) => (
          <li key={name}>
            {stepNames[name]} {index < reached && <span class="tag accent">{words.passed}</span>}
            {index === reached && (
              <span class={failure ? "tag warning" : "tag"}>{failure ? words.failed : words.waiting}</span>
            )}
          </li>
        ))}
      </ol>
      {!step && <p class="notice">{words.works}</p>}
      {failure && (
        <Notice warning>
          <p>{causes[failure.cause]}</p>
          <Diagnostic text={failure.diagnostic} />
        </Notice>
      )}
    </>
  );
}
