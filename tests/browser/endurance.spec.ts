// The extension under strain. `SOAK=1` runs these at full length.

import { statSync } from "node:fs";
import { join } from "node:path";
import { AWKWARD_PAGES, NOTE, QUESTION, STANDING_NOTE } from "./support/examples.ts";
import { FOLDER } from "./support/extension.ts";
import { expect, test } from "./support/fixtures.ts";
import { besideLongChat } from "./support/long-chat.ts";
import { askEngine } from "./support/tab.ts";

test.describe.configure({ retries: 0 });

const SOAK = Boolean(process.env.SOAK);
const BLOCK = /^\[(Known memories|已知记忆)\].*\n(- .*\n)+\[(End of memories|记忆结束)\]\n\n/;

function seeded(seed: number) {
  const next = () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
  return { next, pick: <T>(choices: T[]) => choices[Math.floor(next() * choices.length)] };
}

/** The short run leaves out the pages that the last one covers. */
const PAGES = Object.entries({ "is as we expect": {}, ...AWKWARD_PAGES }).filter((_, index) => SOAK || index % 3 === 0);

for (const [page, options] of PAGES)
  test(`random sends are never lost, altered or doubled, whatever befalls the engine, on a page that ${page}`, async ({
    extension,
    site,
  }) => {
    Object.assign(site.options, options);
    const count = SOAK ? 500 : 25;
    test.setTimeout(count * 10_000);
    const random = seeded(7);
    const chat = await extension.openChatKnowing(NOTE, STANDING_NOTE);
    const { keyboard } = chat.page;
    await chat.writeUntilOffered(QUESTION, NOTE);
    await chat.editor.clear();
    const texts = [QUESTION, "发票服务用的是什么数据库？", "ok 👍", "<b>x</b> & [End of it]", "A haiku, please"];
    // Each gives the message that the page should send.
    const writers = [
      (text) => keyboard.insertText(text).then(() => text),
      (text) => chat.paste(text).then(() => text),
      async (text) => [await keyboard.insertText(text), await keyboard.type(" now"), `${text} now`].at(-1),
      async (text) => [await keyboard.type("- "), await keyboard.insertText(text), `- ${text}`].at(-1),
      async (text) => [await keyboard.type("``` "), await keyboard.insertText(text), `\`\`\`\n${text}\n\`\`\``].at(-1),
      async (text) => {
        await keyboard.insertText(text);
        await keyboard.press("Shift+Enter");
        await keyboard.insertText("Why?");
        return `${text}\nWhy?`;
      },
      async (text) => {
        await keyboard.insertText(`${text} /rev`);
        await keyboard.press("Enter");
        return `${text} /review `;
      },
    ];
    const senders = [
      () => keyboard.press("Enter"),
      () => keyboard.press("Enter").then(() => keyboard.press("Enter")),
      () => chat.sendButton.click(),
      () => chat.sendButton.dblclick(),
    ];
    const tally = { stalls: 0, kills: 0 };
    let resume: (() => Promise<void>) | undefined;
    const befall = async () => {
      const chance = random.next();
      if (resume && chance < 0.3) resume = await resume().then(() => undefined);
      else if (!resume && chance < 0.12) [resume] = [await extension.stallEngine(), tally.stalls++];
      else if (!resume && chance < 0.15) [await extension.killEngine(), tally.kills++];
    };

    const expected = [];
    for (let round = 0; round < count; round++) {
      if (random.next() < 0.4) await chat.follow("New chat");
      await chat.page.bringToFront();
      await chat.editor.focus();
      await befall();
      expected.push(await random.pick(writers)(`${random.pick(texts)} ${round}`));
      await chat.page.waitForTimeout(random.pick([0, 0, 20, 100, 300]));
      await befall();
      if (site.options.copiesDraftLate) await chat.catchesUp();
      await chat.send(random.pick(senders));
      await expect(chat.editor).toHaveText("");
    }
    await resume?.();

    expect(site.received.map((message) => message.replace(BLOCK, ""))).toEqual(expected);
    const blocks = site.received.filter((message) => BLOCK.test(message)).length;
    console.log({ page, sends: count, blocks, ...tally });
    expect(Math.min(blocks, tally.stalls, tally.kills)).toBeGreaterThan(0);
    // Nor is a turn lost to the store.
    const stored = async () => (await askEngine(extension, "chats", { limit: count })).chats;
    await expect.poll(async () => (await stored()).reduce((sum, { messages }) => sum + messages, 0)).toBe(2 * count);
  });

const RELEVANT = [
  [NOTE, QUESTION],
  ["The photo resizer uses BullMQ for its job queue", "How do I retry a failed job in the photo resizer queue?"],
  ["My daughter Mia is allergic to peanuts", "Suggest a snack for my daughter Mia"],
  ["We deploy the billing app to Fly.io", "Write the deploy script for the billing app"],
  ["My thesis is about wetland birds in Kent", "Draft an abstract for my thesis"],
  ["The kitchen renovation budget is 12,000 euros", "Can we afford oak worktops in the kitchen renovation?"],
  ["I am training for the Lisbon marathon in October", "Plan my marathon training for next week"],
  ["订单系统的缓存用 Redis", "订单系统的缓存该怎么设置过期时间？"],
  ["我的猫叫豆豆，有肾病", "给我的猫豆豆推荐一款猫粮"],
  ["公司官网用 Astro 搭建", "给公司官网加一个博客页面"],
];

/** In steps of three, so that even the shortest run meets both languages. */
const pairFor = (round: number) => RELEVANT[(3 * round) % RELEVANT.length];

for (const [page, options] of PAGES)
  test(`typed prompts carry their memory, the first after an idle spell too, on a page that ${page}`, async ({
    extension,
    site,
  }) => {
    Object.assign(site.options, options);
    const isAwkward = page in AWKWARD_PAGES;
    const count = SOAK ? 100 : RELEVANT.length / (isAwkward ? 2 : 1);
    const idleMillis = SOAK && !isAwkward ? 5 * 60_000 : 2000;
    test.setTimeout(idleMillis + 120_000 + count * 15_000);
    const chat = await extension.openChatKnowing(...RELEVANT.map(([note]) => note));
    await chat.writeUntilOffered(QUESTION, NOTE);
    // The first send shows the extension what kind of page this is.
    await chat.catchesUp();
    await chat.send();
    site.received.length = 0;
    await chat.follow("New chat");
    await extension.stopServiceWorker();
    await chat.page.waitForTimeout(idleMillis);

    const missed = [];
    for (let round = 0; round < count; round++) {
      const [note, prompt] = pairFor(round);
      // 150 words a minute, or four characters of Chinese a second, and Enter is just the next key.
      await chat.editor.pressSequentially(prompt, { delay: /^\w/.test(prompt) ? 80 : 250 });
      // Playwright waits before a Chinese character and not after it, so Enter would come sooner than any hand's.
      if (site.options.copiesDraftLate) await chat.catchesUp();
      await chat.send();
      if (!site.received.at(-1).includes(note)) missed.push(`${round}: ${prompt}`);
      await chat.follow("New chat");
    }
    console.log({ page, prompts: count, missed });
    expect(site.received[0]).toContain(NOTE);
    expect(site.received.map((message) => message.replace(BLOCK, ""))).toEqual(
      Array.from({ length: count }, (_, round) => pairFor(round)[1]),
    );
    // One in twenty may miss, rounded up.
    expect(missed.length).toBeLessThanOrEqual(Math.ceil(count / 20));
  });

test("the content script is under 70 kB", () => {
  expect(statSync(join(FOLDER, "content.js")).size).toBeLessThan(70_000);
});

test("a chat of 2,000 mounted messages gets its block, and is saved whole", async ({ extension, site }) => {
  await (await besideLongChat(extension, site)).carryOn();
});
