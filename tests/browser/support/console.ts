import type { BrowserContext } from "@playwright/test";
import { Debuggee } from "./debuggee.ts";

export function collectErrors(context: BrowserContext, errors: string[]) {
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(String(error.error().stack)));
}

/** Playwright does not watch an offscreen document, but one replays its console, and its workers', to a debugger. */
export async function offscreenErrors(context: BrowserContext) {
  const offscreen = await Debuggee.at(context, "/offscreen.html");
  if (!offscreen) return [];
  const errors: string[] = [];
  offscreen.on("Runtime.exceptionThrown", (event) => errors.push(JSON.stringify(event)));
  offscreen.on("Runtime.consoleAPICalled", (event) => event.type === "error" && errors.push(JSON.stringify(event)));
  offscreen.on("Log.entryAdded", ({ entry }) => entry.level === "error" && errors.push(JSON.stringify(entry)));
  await offscreen.send("Runtime.enable");
  await offscreen.send("Log.enable");
  await offscreen.detach();
  return errors;
}
