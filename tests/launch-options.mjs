import { findChromium } from "../tools/lib/chromium.mjs";

/** How every test starts Chromium. */
export const launchOptions = {
  executablePath: findChromium(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    // No name resolves, so no test can reach the real claude.ai or anything else.
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
  ],
};
