// The server of the Claude Desktop bundle and of the released plugin. Claude Desktop imports it, so it always starts.

import { open } from "../node/index.ts";
import { serveMcp } from "./server.ts";

const { AFORESAID_STORE, AFORESAID_SCOPE } = process.env;

void serveMcp(() => open({ store: AFORESAID_STORE || undefined }), {
  scope: AFORESAID_SCOPE || "default",
  claudeCode: process.argv.includes("--claude-code"),
});
