import { homedir } from "node:os";
import { join } from "node:path";

export function dataFolder(): string {
  const { LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "aforesaid");
  return join(
    (process.platform === "win32" ? LOCALAPPDATA : XDG_DATA_HOME) || join(homedir(), ".local", "share"),
    "aforesaid",
  );
}
