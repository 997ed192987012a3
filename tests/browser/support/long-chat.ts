import { expect } from "@playwright/test";
import type { Site } from "../../stand-in/site.ts";
import { NOTE, parts, QUESTION } from "./examples.ts";
import type { Extension } from "./extension.ts";
import { askEngine } from "./tab.ts";

const MESSAGES = 2000;
const PARAGRAPH = "Herons **wade** through the `shallows`, and wait for a fish to come within reach. ".repeat(3);

/** A tab beside a chat of 2,000 mounted messages. `carryOn` opens that chat, sends, and waits until all is saved. */
export async function besideLongChat(extension: Extension, site: Site) {
  const said = (index: number) =>
    index % 2 ? `${PARAGRAPH}\n\n- ${index}\n- more\n\n${PARAGRAPH}` : `Question ${index}`;
  const old = site.addChat(
    "Long",
    Array.from({ length: MESSAGES }, (_, index) => said(index)),
  );
  site.options.replyPieces = 100;
  site.nextReply = `${PARAGRAPH}\n\n`.repeat(20).trim();
  const chat = await extension.openChatKnowing(NOTE);
  async function carryOn() {
    await chat.follow("Long");
    await chat.writeUntilOffered(QUESTION, NOTE);
    await chat.send();
    expect(parts(site.received[0]).text).toBe(QUESTION);
    const stored = async () => (await askEngine(extension, "messages", old.id, { limit: 1 })).total;
    await expect.poll(stored).toBe(MESSAGES + 2);
  }
  return { chat, carryOn };
}
