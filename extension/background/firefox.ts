// Firefox's event page, which hosts the engine itself. Firefox unloads it after 30 idle seconds.

import { hostEngine } from "../engine/host.ts";
import { backUpIfDue } from "./backup.ts";
import { startBackground } from "./start.ts";

/** Reading a reply takes longer than Firefox waits, and every turn should not pay for loading the model. */
const LINGER_MILLIS = 10 * 60_000;
const HEARTBEAT_MILLIS = 20_000;

declare const browser: { sidebarAction: { toggle(): Promise<void> } };

let working = 0;
let workedAt = Number.NEGATIVE_INFINITY;

function keepAlive(work: Promise<unknown> = Promise.resolve()) {
  working++;
  const done = () => {
    working--;
    workedAt = performance.now();
  };
  work.then(done, done);
}

// Firefox does not see a worker's work, but any call of an extension API starts its count again.
setInterval(() => {
  if (working > 0 || performance.now() - workedAt < LINGER_MILLIS) chrome.runtime.getPlatformInfo();
}, HEARTBEAT_MILLIS);

const engine = hostEngine({
  restart: () => location.reload(),
  keepAlive,
  written: (isImport): void => keepAlive(backUpIfDue(engine, isImport)),
});
startBackground(async () => {}, engine);

chrome.action.onClicked.addListener(() => browser.sidebarAction.toggle());
