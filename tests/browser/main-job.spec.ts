// Say it in one chat, and it is in the prompt box of the next.

import { NOTE, parts, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";

const SAID = {
  Chinese: {
    title: "后端技术选型",
    opening: "帮我看看这个项目的后端该怎么搭。",
    reply: "常见的选择有 Django、Flask 和 FastAPI。你对后端框架有什么偏好？",
    decision: "不想引入重型框架，倾向用 FastAPI",
  },
  English: {
    title: "Choosing a backend",
    opening: "Help me work out the backend for this project.",
    reply: "The usual choices are Django, Flask and FastAPI. Do you have a preference for the backend framework?",
    decision: "I don't want to bring in a heavy framework, I'm leaning towards FastAPI",
  },
};

const ASKED = {
  Chinese: {
    question: "我们后端定的是什么？",
    block: /^\[已知记忆\].*\n(- .*\n)*- .*FastAPI.*\n(- .*\n)*\[记忆结束\]\n\n/,
  },
  English: {
    question: "What did we settle on for the backend?",
    block: /^\[Known memories\].*\n(- .*\n)*- .*FastAPI.*\n(- .*\n)*\[End of memories\]\n\n/,
  },
};

for (const [saidIn, { title, opening, reply, decision }] of Object.entries(SAID)) {
  for (const [askedIn, { question, block }] of Object.entries(ASKED)) {
    test(`said in ${saidIn}, it goes in front of a question in ${askedIn} after a restart`, async ({
      extension,
      site,
    }) => {
      const first = await extension.openChat();
      Object.assign(site, { nextTitle: title, nextReply: reply });
      await first.say(opening);
      site.nextReply = "OK.";
      await first.say(decision);
      await (await extension.openLibrary()).storedMemory("FastAPI");

      await extension.restart();
      const next = await extension.openChat();
      await next.writeUntilOffered(question, "FastAPI");
      await next.expectStrip().toContain(title);
      await next.send();
      expect(site.received.at(-1)).toMatch(block);
      expect(site.received.at(-1).replace(block, "")).toBe(question);

      await next.goto("/new");
      // The strip closing shows that the engine has answered, and was not merely slow.
      await next.writeUntilOffered(question, "FastAPI");
      await next.write("Give me a pancake recipe");
      await next.expectStrip().toBe("");
      await next.send();
      expect(site.received.at(-1)).toBe("Give me a pancake recipe");
    });
  }
}

test("after an import, a new chat gets a block from it", async ({ extension, site }) => {
  site.addChat("Invoices", [`Remember: ${NOTE}`, "Noted."], { at: new Date().toISOString() });
  await (await extension.openLibrary()).import(site.export());
  const chat = await extension.openChat();
  await chat.clickInStrip("Yes, use them here");
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.expectStrip().toContain("Invoices");
  await chat.send();
  expect(parts(site.received[0])).toEqual({ lines: [expect.stringContaining(NOTE)], text: QUESTION });
});
