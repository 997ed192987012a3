// Chromium gives `connectNative` only to code that starts after the permission is granted. So the extension is then
// reloaded, and opens its settings again to go on.

const RESUME = "resumeSharing";

/** Call in a click. Gives false if the user refuses, or if the extension is reloading. */
export async function obtainPermission(): Promise<boolean> {
  // Mozilla counts what goes to a program on the same computer as transmitted, and has Firefox ask about that too.
  const data = chrome.runtime.getManifest().browser_specific_settings?.gecko.data_collection_permissions.optional;
  const wanted = { permissions: ["nativeMessaging"], ...(data && { data_collection: data }) };
  if (!(await chrome.permissions.request(wanted))) return false;
  if ("connectNative" in chrome.runtime) return true;
  await chrome.storage.local.set({ [RESUME]: true });
  chrome.runtime.reload();
  return false;
}

/** For the background, as it starts. */
export async function reopenSettings(): Promise<void> {
  if (!(await chrome.storage.local.get(RESUME))[RESUME]) return;
  await chrome.storage.local.remove(RESUME);
  await chrome.tabs.create({ url: `/library.html?${RESUME}#settings` });
}

/** Whether this page was opened to go on. It says so only once. */
export function isResuming(): boolean {
  const address = new URL(location.href);
  if (!address.searchParams.has(RESUME)) return false;
  address.searchParams.delete(RESUME);
  history.replaceState(null, "", address);
  return true;
}
