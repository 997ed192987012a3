#!/usr/bin/env node
import { addDoctorCommand } from "./doctor.ts";
import { addFileCommands } from "./files.ts";
import { addMemoryCommands } from "./memories.ts";
import { addOpenCommand } from "./open.ts";
import { addProjectCommand } from "./project.ts";
import { command, EXIT, exampleHelp, fail, openStore, program, shared } from "./session.ts";
import { addSetupCommand } from "./setup.ts";
import { addSyncCommands } from "./sync.ts";
import { addUpkeepCommands } from "./upkeep.ts";

addSetupCommand();
addDoctorCommand();
addOpenCommand();
addProjectCommand();
addMemoryCommands();
addFileCommands();
addUpkeepCommands();
addSyncCommands();

command("mcp", "serve the memories to Claude over MCP", "claude mcp add aforesaid -- aforesaid mcp")
  .option("--claude-code", "as the plugin's server: answer its hooks, and work in the repository's scope")
  .action(async ({ claudeCode }) => {
    const { serveMcp } = await import("../mcp/server.ts");
    await serveMcp(openStore, { scope: shared().scope ?? "default", claudeCode });
  });

program.addHelpText(
  "after",
  `${exampleHelp(["aforesaid setup", "aforesaid import claude-export.zip", 'aforesaid recall "Which job queue do we use?"', "aforesaid help edit"])}

Exit status: 0 done, ${EXIT.failed} failed, ${EXIT.usage} wrong usage, ${EXIT.damaged} check found damage.`,
);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error) => process.exit(error.code === "EPIPE" ? 0 : EXIT.failed));

await program.parseAsync().catch(fail);
