import { expect, test } from "@playwright/test";
import { importLarge } from "../../bench/speed/large-import.mjs";

test("an import goes on after its tab is killed, and is found by keyword before it is embedded", async () => {
  test.slow();
  const { made, killed, resumed, stored } = await importLarge(20);
  expect(killed.outcome).toBeUndefined();
  expect(resumed.outcome).toContain("Already here");
  expect(stored).toMatchObject({ chats: made.chats, messages: made.messages, found: [true, true, true] });
  expect(stored.backlog.passages).toBeGreaterThan(0);
});
