import { expect, test } from "@playwright/test";
import { importLarge } from "../../bench/speed/large-import.mjs";

test("an import goes on after its tab is killed, and is found by keyword before it is embedded", async () => {
  test.slow();
  const { made, killed, resumed, after } = await importLarge(12);
  expect(resumed.report.unchanged).toBeGreaterThanOrEqual(killed.conversations);
  expect(killed.conversations).toBeGreaterThan(0);
  expect(resumed.report.conversations).toBeGreaterThan(0);
  expect(resumed.report.conversations + resumed.report.unchanged).toBe(made.chats);
  expect(after).toMatchObject({ found: [true, true, true], messages: made.messages });
  expect(after.backlog.passages).toBeGreaterThan(0);
});
