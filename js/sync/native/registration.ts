// Telling browsers where the host is. They look for a manifest in a folder of theirs, or on Windows in the registry.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { HOST_NAME } from "./protocol.ts";

const ALLOWED = {
  chromium: { allowed_origins: ["chrome-extension://dlgdfhnkfebljejgdlfdiecjbkjfniop/"] },
  firefox: { allowed_extensions: ["{6f1d3c0a-8b52-4e7d-9a44-af04e5a1d0c7}"] },
};

const BROWSERS = {
  chrome: { linux: "google-chrome", darwin: "Google/Chrome", win32: "Google\\Chrome" },
  edge: { linux: "microsoft-edge", darwin: "Microsoft Edge", win32: "Microsoft\\Edge" },
  chromium: { linux: "chromium", darwin: "Chromium", win32: "Chromium" },
  firefox: { linux: "mozilla", darwin: "Mozilla", win32: "Mozilla" },
};

type Browser = keyof typeof BROWSERS;

export const BROWSER_NAMES = Object.keys(BROWSERS) as Browser[];

export interface Choice {
  /** Without either, every browser that has a folder in this home. */
  browser?: Browser[];
  /** The data folder of another browser of Chromium's family. */
  profile?: string;
}

export interface Registration {
  browser: string;
  manifest: string;
  registryKey?: string;
}

const isWindows = () => process.platform === "win32";
const launcherIn = (store: string) => join(store, isWindows() ? "host.cmd" : "host.sh");

/** `command` starts the host. */
export function register(store: string, command: string[], choice: Choice): Registration[] {
  const registrations = choose(store, choice);
  if (registrations.length === 0) return [];
  const path = launcherIn(store);
  writeFileSync(path, launcher(command), { mode: 0o700 });
  for (const { browser, manifest, registryKey } of registrations) {
    const about = { name: HOST_NAME, description: "Shares Aforesaid's memories on this computer", path, type: "stdio" };
    mkdirSync(dirname(manifest), { recursive: true });
    const allowed = ALLOWED[browser === "firefox" ? "firefox" : "chromium"];
    writeFileSync(manifest, `${JSON.stringify({ ...about, ...allowed }, null, 2)}\n`);
    if (registryKey) reg("add", registryKey, "/ve", "/t", "REG_SZ", "/d", manifest, "/f");
  }
  return registrations;
}

/** Gives those that were there. */
export function unregister(store: string, profile: string | undefined): Registration[] {
  const found = choose(store, { browser: BROWSER_NAMES, profile }).filter(({ manifest }) => existsSync(manifest));
  for (const { manifest, registryKey } of found) {
    if (registryKey) reg("delete", registryKey, "/f");
    rmSync(manifest);
  }
  rmSync(launcherIn(store), { force: true });
  return found;
}

export const browsersPresent = () => BROWSER_NAMES.filter(isPresent);

/** The browsers that start this store's host, and the words of its launcher, which are none if it has no launcher. */
export function registered(store: string): { browsers: string[]; command: string[] } {
  const read = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");
  const isOurs = ({ manifest }: Registration) => read(manifest).includes(JSON.stringify(launcherIn(store)));
  const words = read(launcherIn(store)).match(isWindows() ? /"[^"]*"/g : /'[^']*'(\\''[^']*')*/g) ?? [];
  const unquoted = (word: string) => (isWindows() ? word.replaceAll("%%", "%") : word.replaceAll("'\\''", "'"));
  return {
    browsers: choose(store, { browser: BROWSER_NAMES })
      .filter(isOurs)
      .map(({ browser }) => browser),
    command: words.map((word) => unquoted(word.slice(1, -1))),
  };
}

function choose(store: string, { browser, profile }: Choice): Registration[] {
  const names = browser ?? (profile ? [] : browsersPresent());
  const own = profile ? [{ browser: profile, manifest: manifestUnder(profile) }] : [];
  return [...names.map((name) => registrationOf(name, store)), ...own];
}

const manifestUnder = (folder: string) => join(folder, "NativeMessagingHosts", `${HOST_NAME}.json`);

function registrationOf(browser: Browser, store: string): Registration {
  if (isWindows()) {
    const registryKey = `HKCU\\Software\\${BROWSERS[browser].win32}\\NativeMessagingHosts\\${HOST_NAME}`;
    return { browser, manifest: join(store, `host-${browser}.json`), registryKey };
  }
  if (browser === "firefox" && process.platform !== "darwin") {
    return { browser, manifest: join(homedir(), ".mozilla", "native-messaging-hosts", `${HOST_NAME}.json`) };
  }
  return { browser, manifest: manifestUnder(folderOf(browser)) };
}

function folderOf(browser: Browser): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", BROWSERS[browser].darwin);
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), BROWSERS[browser].linux);
}

/** A key in the registry is no clutter, as a folder for a browser that is not there would be. */
function isPresent(browser: Browser): boolean {
  const others = browser === "firefox" ? [join(homedir(), ".mozilla"), join(folderOf(browser), "..", "Firefox")] : [];
  return isWindows() || [folderOf(browser), ...others].some(existsSync);
}

/** A manifest takes no arguments, and a browser has neither the user's PATH nor their working folder. */
function launcher(command: string[]): string {
  if (!isWindows()) return `#!/bin/sh\nexec ${command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ")}\n`;
  // The file is UTF-8, and a path may well be Chinese.
  const words = command.map((word) => `"${word.replaceAll("%", "%%")}"`);
  return ["@echo off", "chcp 65001 >nul <nul", words.join(" "), ""].join("\r\n");
}

function reg(...words: string[]): void {
  execFileSync("reg", words, { stdio: ["ignore", "ignore", "pipe"] });
}
