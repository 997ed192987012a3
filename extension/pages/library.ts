// The library in a tab of its own.

import { showLibrary } from "../../ui/app.tsx";
import { extensionHost } from "./host.ts";
import { library } from "./remote.ts";

showLibrary(Promise.resolve(library), extensionHost);
