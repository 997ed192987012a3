// What the page calls its parts, which a redesign or another language changes.

import { options } from "./state.ts";

const LABELS = {
  en: {
    said: "You said:",
    responded: "Claude responded:",
    editor: "Write your prompt to Claude",
    send: "Send message",
    stop: "Stop response",
    share: "Share",
  },
  de: {
    said: "Du hast gesagt:",
    responded: "Antwort von Claude:",
    editor: "Schreibe deine Anfrage an Claude",
    send: "Nachricht senden",
    stop: "Antwort anhalten",
    share: "Teilen",
  },
};

export const label = (name: keyof typeof LABELS.en) => LABELS[options.labels][name];

/** Test ids and the like, which a redesign drops first. */
export const hooks = <T>(attributes: T) => (options.markup === "usual" ? attributes : {});

export const roles = <T>(attributes: T) => (options.markup === "bare" ? {} : attributes);
