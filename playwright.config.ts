import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/launch-options.mjs";

export default defineConfig({
  projects: [
    { name: "chromium", testDir: "tests/browser" },
    { name: "firefox", testDir: "tests/firefox" },
  ],
  forbidOnly: Boolean(process.env.CI),
  // The report names a test that needed it. Those that look for rare losses get none.
  retries: process.env.CI ? 1 : 0,
  fullyParallel: true,
  reporter: "list",
  // Generous, since every test loads the real model and none is about speed.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: {
    // Playwright's headless shell cannot load extensions; its full Chromium can.
    channel: "chromium",
    launchOptions,
  },
});
