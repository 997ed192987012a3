// Single messages between the extension's parts, with failures that reach the sender.

import { describeFailure } from "../../ui/library.ts";

interface Answer<T> {
  value?: T;
  failure?: string;
}

export async function request<T>(message: object) {
  const answer = await chrome.runtime.sendMessage<object, Answer<T> | undefined>(message);
  if (answer?.failure) throw new Error(answer.failure);
  return answer?.value;
}

/** For a listener to return: `true` keeps the channel open, where a returned promise would not in every browser. */
export function answerWith<T>(work: Promise<T>, respond: (answer: Answer<T>) => void) {
  work.then(
    (value) => respond({ value }),
    (error) => respond({ failure: describeFailure(error).message }),
  );
  return true;
}
