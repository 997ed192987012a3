import { EventEmitter } from "node:events";
import type { BrowserContext, CDPSession } from "@playwright/test";

/** A debugger on something that Playwright does not watch: the offscreen document, its workers, the side panel. */
export class Debuggee extends EventEmitter {
  readonly #session: CDPSession;
  readonly #sessionId: string;
  #sent = 0;

  /** Undefined if nothing is running at an address with this ending. */
  static async at(context: BrowserContext, ending: string) {
    const session = await context.browser().newBrowserCDPSession();
    const { targetInfos } = await session.send("Target.getTargets");
    const target = targetInfos.find(({ url }) => url.endsWith(ending));
    // It may be on its way out.
    const attached =
      target && (await session.send("Target.attachToTarget", { targetId: target.targetId }).catch(() => {}));
    if (attached) return new Debuggee(session, attached.sessionId);
    await session.detach();
  }

  constructor(session: CDPSession, sessionId: string) {
    super();
    // Every call waits for "gone" as well as for its answer.
    this.setMaxListeners(0);
    this.#session = session;
    this.#sessionId = sessionId;
    session.on("Target.receivedMessageFromTarget", ({ message }) => {
      const { id, method, params, result } = JSON.parse(message);
      this.emit(method ?? `answer ${id}`, params ?? result);
    });
    session.on("Target.detachedFromTarget", () => this.emit("gone"));
  }

  /** Resolves to undefined if the target goes first. */
  send(method: string, params = {}) {
    const id = this.#sent++;
    const answer = this.next(`answer ${id}`);
    const message = JSON.stringify({ id, method, params });
    return this.#session.send("Target.sendMessageToTarget", { sessionId: this.#sessionId, message }).then(
      () => answer,
      () => undefined,
    );
  }

  next(event: string) {
    return new Promise<never>((resolve) => this.once(event, resolve).once("gone", resolve));
  }

  async evaluate(expression: string) {
    const answer = await this.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (answer?.exceptionDetails) throw new Error(answer.exceptionDetails.exception.description);
    return answer?.result.value;
  }

  detach() {
    return this.#session.detach();
  }
}
