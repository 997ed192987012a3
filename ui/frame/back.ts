// Back closes the uppermost dialog, as it does in a phone's own apps. Each depth of dialog has an entry in the history.
// A dialog that is closed otherwise leaves its entry, since going back to drop it would race with the user's next click.

const depthHere = (): number | undefined => history.state?.dialogs;
const openDialogs = () => [...document.querySelectorAll<HTMLDialogElement>("dialog[open]")];

let lastDepth = depthHere() ?? 0;

/** Call once a dialog is open. */
export function catchBack() {
  const depth = depthHere() ?? 0;
  if (depth >= openDialogs().length) return;
  history.replaceState({ dialogs: depth }, "");
  lastDepth = depth + 1;
  history.pushState({ dialogs: lastDepth }, "");
}

addEventListener("popstate", () => {
  const [from, to] = [lastDepth, depthHere()];
  lastDepth = to ?? 0;
  if (to === undefined || to >= from) return;
  const uppermost = openDialogs().slice(to).at(-1);
  // Otherwise the entry was left over, and the user meant the one before it.
  if (uppermost) uppermost.close();
  else history.back();
});
