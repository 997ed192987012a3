import { MODES, preferences, setMode } from "../../preferences.ts";
import { say } from "../assets.ts";
import type { Visit } from "../visit.ts";
import { Button } from "./parts.tsx";
import { nameOf } from "./rows.tsx";

export function Options({ here }: { here: Visit }) {
  const { offer, withheld } = here;
  const unticked = offer.takenOut.value;
  const levels = (["chat", "project", "everything"] as const).filter((it) => it !== "project" || here.project.value);
  return (
    <div class="choices">
      <fieldset>
        <legend>{say("mode")}</legend>
        {MODES.map((mode) => (
          <label key={mode}>
            <input type="radio" name="mode" checked={preferences.value?.mode === mode} onChange={() => setMode(mode)} />
            {say(mode)}
          </label>
        ))}
      </fieldset>
      <fieldset>
        <legend>{say("pause")}</legend>
        {levels.map((level) => {
          const isPaused = here.pauses.value.includes(level);
          return (
            <label key={level}>
              <input type="checkbox" checked={isPaused} onChange={() => here.pause(level, !isPaused)} />
              {say(level)}
            </label>
          );
        })}
      </fieldset>
      {offer.leftOut.value.length + unticked.length > 0 && (
        <fieldset>
          <legend>{say("leftOut")}</legend>
          {offer.leftOut.value.map((chat) => (
            <Button
              key={chat}
              name={say("putBack")}
              said={nameOf(offer.sources.value[chat])}
              run={() => offer.leftOut.remove([chat])}
            />
          ))}
          {unticked.length > 0 && (
            <Button name={say("putBackLines", unticked.length)} run={() => offer.takenOut.remove(unticked)} />
          )}
        </fieldset>
      )}
      {withheld.isAny.value && !here.paused.value && (
        <fieldset>
          <legend>{say("withheld")}</legend>
          <Button name={say("saveWithheld")} run={() => withheld.release()} />
        </fieldset>
      )}
    </div>
  );
}
