// What a file's name says about whether to open it. An upload may well be notes, but not the user's.

export const CHATS = /(^|\/)conversations[^/]*\.json$/i;
/** A file of an export's data, or a zip of such files. */
export const EXPORTED = /(^|\/)(conversations[^/]*\.(json|zip)|(memories|projects)(\.json|-\d+\.zip|\/[^/]+\.json))$/i;
const ACCOUNT = /(^|\/)(users?|login_history|user_settings)\.json$/i;
const ARTIFACTS = /(^|\/)(textdocs\/|(frames|design_chats|feedback|claude_code_cloud|light_metadata)(-\d+|\/))/i;
const UPLOAD = /(^|\/)(file[-_]\w{16}|files_.*\.zip$)/i;
const UPLOAD_BESIDE_CHATS = /(^|\/)(file[-_]|artifacts\/)/i;
export const SESSION = /(^|\/)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.jsonl$/;
const SESSION_FOLDER = /^(memory|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})\//;
const PROJECT = /(^|\/)projects\/[^/]+\/$/;

/** Older Windows tools write backslashes. */
export const withSlashes = (path: string) => path.replaceAll("\\", "/");

/** Account details and IP addresses, uploads and artifacts. `path` is within the export. */
export function isNeverOpened(path: string, isBesideChats: boolean): boolean {
  return [ACCOUNT, ARTIFACTS, isBesideChats ? UPLOAD_BESIDE_CHATS : UPLOAD].some((pattern) => pattern.test(path));
}

/** Which files lie around Claude Code's transcripts. Claude, its tools and its plugins wrote those. */
export function besideSessions(paths: string[]): boolean[] {
  const folders = [...new Set(paths.filter((path) => SESSION.test(path)).map((path) => path.replace(SESSION, "$1")))];
  const isIn = (path: string, folder: string) =>
    PROJECT.test(folder)
      ? path.startsWith(folder.replace(PROJECT, "$1") || "projects/")
      : path.startsWith(folder) && SESSION_FOLDER.test(path.slice(folder.length));
  return paths.map((path) => !SESSION.test(path) && folders.some((folder) => isIn(path, folder)));
}

/** Which of some loose files are such, if they are an unpacked export or Claude Code's folder. */
export function neverOpenedAmong(names: string[]): boolean[] {
  const paths = names.map(withSlashes);
  const chats = paths.find((path) => CHATS.test(path));
  if (chats === undefined) return besideSessions(paths);
  // The folders above the export are the user's own, whatever they are called.
  const above = chats.split("/");
  return paths.map((path) => {
    const parts = path.split("/");
    const own = parts.findIndex((part, depth) => part !== above[depth]);
    return isNeverOpened(parts.slice(own).join("/"), true);
  });
}
