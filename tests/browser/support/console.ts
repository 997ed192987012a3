import type { BrowserContext } from "@playwright/test";

export function collectErrors(context: BrowserContext, errors: string[]) {
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(String(error.error().stack)));
}

/** Playwright does not watch an offscreen document, but one replays its console, and its workers', to a debugger. */
export async function offscreenErrors(context: BrowserContext) {
  const session = await context.newCDPSession(context.pages()[0]);
  const { targetInfos } = await session.send("Target.getTargets");
  const offscreen = targetInfos.find(({ url }) => url.endsWith("/offscreen.html"));
  if (!offscreen) return [];

  const errors: string[] = [];
  const domains = ["Runtime.enable", "Log.enable"];
  const replayed = new Promise<void>((resolve) => {
    session.on("Target.receivedMessageFromTarget", ({ message }) => {
      const { id, method, params } = JSON.parse(message);
      const isError = method === "Runtime.exceptionThrown" || (params?.type ?? params?.entry?.level) === "error";
      if (isError) errors.push(message);
      if (id === domains.length - 1) resolve();
    });
  });
  const { sessionId } = await session.send("Target.attachToTarget", { targetId: offscreen.targetId });
  for (const [id, method] of domains.entries()) {
    await session.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id, method }) });
  }
  await replayed;
  return errors;
}
