import { words } from "./words.ts";

const SITE_ID = /^(chatgpt-)?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

/** A link to the chat where it took place, if its id tells where that was. */
export function SiteLink({ conversation }: { conversation: string }) {
  const [, isChatGpt, id] = SITE_ID.exec(conversation) ?? [];
  if (!id) return null;
  const address = new URL(isChatGpt ? `https://chatgpt.com/c/${id}` : `https://claude.ai/chat/${id}`);
  return (
    <a class="button" href={address.href} target="_blank" rel="noreferrer">
      {words.openOn(address.host)}
    </a>
  );
}
