// The library in a tab of its own.

import { showLibrary } from "../../ui/app.tsx";
import { library } from "./remote.ts";

showLibrary(Promise.resolve(library), { kind: "extension" });
