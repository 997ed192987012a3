// `npx playwright test --config bench/speed`: the built content script's longest task. It depends on the processor, so
// it is printed and not asserted.

import { expect, test } from "../../tests/browser/support/fixtures.ts";
import { besideLongChat } from "../../tests/browser/support/long-chat.ts";

test("the longest task while 2,000 mounted messages load and a reply streams", async ({ extension, site }) => {
  const { chat, carryOn } = await besideLongChat(extension, site);
  const session = await extension.context.newCDPSession(chat.page);
  const events = [];
  session.on("Tracing.dataCollected", ({ value }) => events.push(...value));
  await session.send("Tracing.start", { categories: "devtools.timeline,disabled-by-default-devtools.timeline" });
  await carryOn();
  await Promise.all([
    new Promise((resolve) => session.once("Tracing.tracingComplete", resolve)),
    session.send("Tracing.end"),
  ]);

  // The thread's own time, which a busy machine does not stretch as it does the clock's.
  const ours = events.filter(({ name, args }) => name === "FunctionCall" && args.data?.url?.endsWith("/content.js"));
  expect(ours.length, "calls that the trace saw").toBeGreaterThan(site.options.replyPieces);
  const tasks = events.filter(({ name, tid, pid }) => name === "RunTask" && tid === ours[0].tid && pid === ours[0].pid);
  const within = (task) => ours.filter(({ ts }) => ts >= task.ts && ts < task.ts + task.dur);
  const longest = Math.max(...tasks.map((task) => within(task).reduce((sum, call) => sum + (call.tdur ?? 0), 0)));
  console.log(`The longest task, over ${ours.length} calls: ${(longest / 1000).toFixed(1)} ms`);
});
