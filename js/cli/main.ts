#!/usr/bin/env node
import { addFileCommands } from "./files.ts";
import { addMemoryCommands } from "./memories.ts";
import { command, EXIT, exampleHelp, fail, openStore, program, shared } from "./session.ts";
import { addSyncCommands } from "./sync.ts";
import { addUpkeepCommands } from "./upkeep.ts";

addMemoryCommands();
addFileCommands();
addUpkeepCommands();
addSyncCommands();

command("mcp", "serve the memories to Claude over MCP", "claude mcp add aforesaid -- aforesaid mcp").action(
  async () => {
    const { serveMcp } = await import("../mcp/server.ts");
    await serveMcp(openStore, shared().scope ?? "default");
  },
);

program.addHelpText(
  "after",
  `${exampleHelp(["aforesaid import claude-export.zip", 'aforesaid recall "Which job queue do we use?"', "aforesaid help edit"])}

Exit status: 0 done, ${EXIT.failed} failed, ${EXIT.usage} wrong usage, ${EXIT.damaged} check found damage.`,
);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error) => process.exit(error.code === "EPIPE" ? 0 : EXIT.failed));

await program.parseAsync().catch(fail);
