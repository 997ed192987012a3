// What a file's name says about whether to open it. An upload may well be notes, but not the user's.

export const CHATS = /(^|\/)conversations[^/]*\.json$/i;
const ACCOUNT = /(^|\/)(users?|login_history|user_settings)\.json$/i;
const ARTIFACTS = /(^|\/)(textdocs\/|(frames|design_chats|feedback|claude_code_cloud|light_metadata)(-\d+|\/))/i;
const UPLOAD = /(^|\/)(file[-_]\w{16}|files_.*\.zip$)/i;
const UPLOAD_BESIDE_CHATS = /(^|\/)file[-_]/i;

/** Older Windows tools write backslashes. */
export const withSlashes = (path: string) => path.replaceAll("\\", "/");

/** Account details and IP addresses, uploads and artifacts. `path` is within the export. */
export function isNeverOpened(path: string, isBesideChats: boolean): boolean {
  return [ACCOUNT, ARTIFACTS, isBesideChats ? UPLOAD_BESIDE_CHATS : UPLOAD].some((pattern) => pattern.test(path));
}

/** Which of some loose files are such, if they are an unpacked export. */
export function neverOpenedAmong(names: string[]): boolean[] {
  const paths = names.map(withSlashes);
  const chats = paths.find((path) => CHATS.test(path));
  if (chats === undefined) return paths.map(() => false);
  // The folders above the export are the user's own, whatever they are called.
  const above = chats.split("/");
  return paths.map((path) => {
    const parts = path.split("/");
    const own = parts.findIndex((part, depth) => part !== above[depth]);
    return isNeverOpened(parts.slice(own).join("/"), true);
  });
}
