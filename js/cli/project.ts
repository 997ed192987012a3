// `aforesaid project`: the scope that Claude Code uses in this repository.

import { Option } from "commander";
import { repositoryOf } from "../node/repository.ts";
import type { Repository, Workplace } from "../wasm/aforesaid.js";
import { command, runWithoutModel, shared } from "./session.ts";

export const workplace = (): Workplace => ({ repository: repositoryOf(process.cwd()), account: shared().scope });

export function describeRepository({ scope, linked, paused }: Repository): string {
  const pause = paused ? " It is paused: `aforesaid project --resume` ends that." : "";
  return `Claude Code ${linked ? "is linked to" : "uses"} the scope ${scope} here.${pause}`;
}

export function addProjectCommand(): void {
  command(
    "project",
    "show this repository's scope in Claude Code, link it to a claude.ai Project, or pause it",
    'aforesaid project --link "Photo resizer"',
    "aforesaid project --pause",
  )
    .option("--link <project>", "a Project's address, name or scope; this repository's memories move there")
    .addOption(new Option("--unlink", "use the repository's own scope from now on").conflicts("link"))
    .option("--pause", "add and capture nothing in this repository")
    .addOption(new Option("--resume", "end that pause").conflicts("pause"))
    .action(({ link, unlink, pause, resume }) => {
      const changes = { link, unlink, paused: resume ? false : pause };
      return runWithoutModel((memory) => memory.claudeCode.repository(workplace(), changes), describeRepository);
    });
}
