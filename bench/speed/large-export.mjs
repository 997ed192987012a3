// Writes a zipped Claude export of any size. Its words are made up, and as unevenly frequent as real ones.
import { createWriteStream } from "node:fs";
import { Writable } from "node:stream";
import { ZipWriter } from "@zip.js/zip.js";

const VOCABULARY = 60_000;
const HAN_CHARACTERS = 3500;
const SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe ri so tu va we ly on er".split(" ");
const STARTED = Date.UTC(2025, 0, 1);

/** A word that only the first message of that chat has. @param {number} chat */
export const landmark = (chat) => `landmark${chat}x`;

/**
 * @param {string} path
 * @param {number} megabytes of `conversations.json`
 */
export async function writeExport(path, megabytes) {
  const made = { chats: 0, messages: 0, textBytes: 0, bytes: 0 };
  const write = writer();
  const json = new ReadableStream({
    pull(controller) {
      const conversation = write(made.chats);
      const piece = Buffer.from((made.chats++ === 0 ? "[" : ",") + JSON.stringify(conversation));
      made.bytes += piece.length;
      made.messages += conversation.chat_messages.length;
      for (const { text } of conversation.chat_messages) made.textBytes += Buffer.byteLength(text);
      controller.enqueue(piece);
      if (made.bytes < megabytes * 2 ** 20) return;
      controller.enqueue(Buffer.from("]"));
      controller.close();
    },
  });
  const zip = new ZipWriter(Writable.toWeb(createWriteStream(path)), { useWebWorkers: false });
  await zip.add("conversations.json", json);
  await zip.close();
  return made;
}

/** One chat in four is Chinese. As in a real export, each text is there twice, and some replies have their thinking. */
function writer() {
  let seed = 1;
  const random = () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
  /** Zipf's law. @param {number} count */
  const rank = (count) => Math.floor(count ** random()) - 1;
  const spell = (/** @type {number} */ number) =>
    [...number.toString(20)].map((digit) => SYLLABLES[Number.parseInt(digit, 20)]);
  const words = Array.from({ length: VOCABULARY }, (_, number) => spell(number).join(""));
  /** @param {boolean} chinese @param {number} sentences */
  const prose = (chinese, sentences) => {
    const word = () => (chinese ? String.fromCodePoint(0x4e00 + rank(HAN_CHARACTERS)) : words[rank(VOCABULARY)]);
    const sentence = () =>
      Array.from({ length: 8 + random() * 20 }, word).join(chinese ? "" : " ") + (chinese ? "。" : ". ");
    return Array.from({ length: sentences }, (_, index) => sentence() + (index % 4 === 3 ? "\n\n" : "")).join("");
  };

  return (/** @type {number} */ chat) => {
    const chinese = chat % 4 === 3;
    const uuid = (/** @type {number} */ turn) =>
      `${`${chat}`.padStart(8, "0")}-0000-4000-8000-${`${turn}`.padStart(12, "0")}`;
    const messages = Array.from({ length: 2 * (1 + Math.floor(random() * 20)) }, (_, turn) => {
      const isReply = turn % 2 === 1;
      const text = (turn === 0 ? `${landmark(chat)} ` : "") + prose(chinese, 1 + random() * (isReply ? 50 : 5));
      const at = new Date(STARTED + chat * 3_600_000 + turn * 60_000).toISOString();
      const thinking = isReply && random() < 0.3 ? [{ type: "thinking", thinking: prose(false, 20) }] : [];
      return {
        uuid: uuid(turn + 1),
        text,
        content: [...thinking, { start_timestamp: at, stop_timestamp: at, type: "text", text, citations: [] }],
        sender: isReply ? "assistant" : "human",
        created_at: at,
        updated_at: at,
        attachments:
          !isReply && random() < 0.05 ? [{ file_name: "paste.txt", extracted_content: prose(false, 200) }] : [],
        files: [],
        parent_message_uuid: turn === 0 ? "00000000-0000-4000-8000-000000000000" : uuid(turn),
      };
    });
    return { uuid: uuid(0), name: prose(chinese, 1).slice(0, 40), chat_messages: messages };
  };
}
