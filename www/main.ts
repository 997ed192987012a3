import { open } from "../js/index.ts";
import { showLibrary } from "../ui/app.tsx";
import { ModelChoice, ownPack } from "./model.tsx";
import { goOffline } from "./offline.ts";
import { Banner, onModelProgress, PageSettings, Welcome } from "./slots.tsx";

async function start() {
  await goOffline();
  const library = await open({ model: ownPack, onProgress: onModelProgress });
  library.keepSynced();
  // Firefox puts the question to the user, so it waits until there is something to keep.
  const stop = library.onChange(async () => {
    if ((await library.scopes()).length === 0) return;
    stop();
    await navigator.storage.persist();
  });
  return library;
}

showLibrary(start(), {
  kind: "page",
  banner: Banner,
  welcome: Welcome,
  settings: PageSettings,
  pack: ownPack,
  model: ModelChoice,
});
