// What waits to be forgotten, as noted in localStorage. The extension's engine shares that with its pages.

import type { Forget } from "../js/index.ts";

export const PREFIX = "aforesaid-delayed-";

export type Step = { forget: Forget };

export interface Job {
  due: number;
  steps: Step[];
}

export const noted = () =>
  new Map(
    Object.entries(localStorage)
      .filter(([key]) => key.startsWith(PREFIX))
      .map(([key, text]) => {
        const job: Job = JSON.parse(text);
        // An earlier release noted ratings here too.
        return [key, { ...job, steps: job.steps.filter((step) => step.forget) }];
      }),
  );

/** The memories and chats whose forgetting can still be undone. Nothing that goes to Claude may hold them. */
export function beingForgotten() {
  const steps = [...noted().values()].flatMap((job) => job.steps);
  const targets = steps.map((step) => step.forget);
  return {
    memories: targets.flatMap((target) => ("memory" in target ? [target.memory] : [])),
    chats: targets.flatMap((target) => ("conversation" in target ? [target.conversation] : [])),
  };
}
