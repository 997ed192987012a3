import { defineConfig } from "@playwright/test";
import { findChromium } from "./tools/lib/chromium.mjs";

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  reporter: "list",
  // Generous, since every test loads the real model and none is about speed.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: {
    // Playwright's headless shell cannot load extensions; its full Chromium can.
    channel: "chromium",
    launchOptions: {
      executablePath: findChromium(),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        // No name resolves, so no test can reach the real claude.ai or anything else.
        "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
      ],
    },
  },
});
