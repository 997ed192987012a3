import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config.ts";

export default defineConfig({
  ...tests,
  projects: [{ name: "chromium", testDir: "." }],
  outputDir: "../../test-results",
  workers: 1,
});
