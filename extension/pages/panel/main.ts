// The library beside claude.ai: Chromium's side panel, and Firefox's sidebar.

import { showLibrary } from "../../../ui/app.tsx";
import { extensionHost } from "../host.ts";
import { library } from "../remote.ts";
import { followActiveTab, insert } from "./tab.ts";
import { ThisChat } from "./this-chat.tsx";

followActiveTab();
showLibrary(Promise.resolve(library), { ...extensionHost, thisChat: ThisChat, insert });
