import { defineConfig } from "@playwright/test";
import common from "../../playwright.config.ts";

export default defineConfig({
  ...common,
  projects: undefined,
  testDir: ".",
  outputDir: "../../test-results",
  workers: 1,
});
