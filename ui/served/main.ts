// The library as `aforesaid open` serves it.

import { showLibrary } from "../app.tsx";
import { library } from "./remote.ts";

showLibrary(
  library.ready().then(() => library),
  { kind: "computer" },
);
