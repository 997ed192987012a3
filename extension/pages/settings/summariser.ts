import { phrases } from "../../../ui/phrases.ts";

/** The manifest's content security policy lets the engine reach these and nothing else. */
const LOCAL_ENDPOINT = /^http:\/\/(localhost|127\.0\.0\.1)(?::\d+)?\/v1\/?$/;

const words = phrases({
  notLocal: [
    "The extension can reach only a model on this computer, at an address like http://localhost:11434/v1.",
    "扩展只能连接这台电脑上的模型，地址形如 http://localhost:11434/v1。",
    "擴充功能只能連線到這台電腦上的模型，網址格式如 http://localhost:11434/v1。",
  ],
  refused: [
    "The browser was not allowed to connect there.",
    "没有获得连接该地址的许可。",
    "沒有取得連線到該網址的權限。",
  ],
});

/** Asks for the one host. Firefox cannot narrow a permission to a port. */
export async function allowSummariser(url: string) {
  const host = LOCAL_ENDPOINT.exec(url.trim())?.[1];
  if (!host) throw new Error(words.notLocal);
  if (!(await chrome.permissions.request({ origins: [`http://${host}/*`] }))) throw new Error(words.refused);
  return true;
}
