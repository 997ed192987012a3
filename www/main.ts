import { open } from "../js/index.ts";
import { showLibrary } from "../ui/app.tsx";

showLibrary(open(), { kind: "page" });
