import assert from "node:assert/strict";
import { test } from "node:test";
import { opened } from "./support.mjs";

const now = "2026-12-20T18:00:00Z";
const CHATS = [
  ["Night shift meals", "2026-11-02", "i'm a midwife on nights and i'm vegetarian, what can i batch cook"],
  ["Bike chain noise", "2026-12-19", "how do i stop a bike chain from squeaking"],
  ["Sonnet structure", "2026-12-20", "what is the rhyme scheme of a sonnet"],
];

test("prompts that ask for a profile or a recap mostly get one", async (t) => {
  const memory = await opened(t, { store: ":memory:" });
  for (const [title, day, text] of CHATS) {
    const at = `${day}T09:00:00Z`;
    const messages = [
      { role: "user", text, at },
      { role: "assistant", text: "Here is how.", at },
    ];
    await memory.observe({ id: title, title, messages });
  }
  await memory.idle();
  const missed = async (prompts, isRight) => {
    const blocks = await Promise.all(prompts.map(async (prompt) => (await memory.recall(prompt, { now })).block));
    return prompts.filter((_, index) => !isRight(blocks[index]));
  };

  const profiles = [
    "What do you know about me?",
    "tell me everything youve got on me",
    "Describe me in a few lines",
    "你对我了解多少",
    "说说你记得我的哪些事",
  ];
  const noProfile = await missed(profiles, (block) => block.includes("midwife") && !block.includes("sonnet"));
  assert.ok(noProfile.length <= 1, `${noProfile}`);

  const recaps = [
    "What did we talk about in the past three days?",
    "sum up my chats from the last 3 days",
    "what have I been asking you over the past two days",
    "最近三天我们聊了什么",
    "总结一下过去两天的对话",
  ];
  const isRecap = (block) => block.includes("Bike chain") && block.includes("Sonnet") && !block.includes("midwife");
  const noRecap = await missed(recaps, isRecap);
  assert.ok(noRecap.length <= 1, `${noRecap}`);
  t.diagnostic(`missed: ${[...noProfile, ...noRecap]}`);
});
