// Tells a store about one chat, and asks it about that in another: `node examples/remember.mjs FOLDER`

import { open } from "aforesaid";

const store = process.argv[2] ?? ":memory:";
const memory = await open({ store });

await memory.observe({
  id: "planning",
  messages: [
    { role: "user", text: "We decided to use BullMQ for the photo resizer's job queue." },
    { role: "assistant", text: "Good. It needs a Redis server." },
    { role: "user", text: "记住：发票每月一号寄出" },
  ],
});
await memory.idle();

for (const prompt of ["Which job queue does the photo resizer use?", "发票什么时候寄？", "Give me a pancake recipe"]) {
  const { block } = await memory.recall(prompt, { conversation: "later" });
  console.log(`> ${prompt}\n${block || "(nothing)"}\n`);
}
await memory.close();
