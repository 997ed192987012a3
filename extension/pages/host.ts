// What the extension adds to the library, in a tab and in the panel alike.

import type { Host } from "../../ui/host.ts";
import { watchPreferences } from "../preferences.ts";
import { Banner } from "./banner.tsx";
import { WeeklyBackup } from "./settings/backup.tsx";
import { allowSummariser } from "./settings/summariser.ts";
import { ExtensionSettings } from "./settings/view.tsx";
import "./pages.css";

watchPreferences();

export const extensionHost: Host = {
  kind: "extension",
  allow: allowSummariser,
  banner: Banner,
  settings: ExtensionSettings,
  backups: WeeklyBackup,
};
