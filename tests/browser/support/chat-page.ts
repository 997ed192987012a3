import { expect, type Page } from "@playwright/test";
import { ORIGIN } from "../../stand-in/site.ts";

/** A tab on the stand-in. */
export class ChatPage {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  get editor() {
    return this.page.getByTestId("chat-input");
  }

  async goto(path: string) {
    await this.page.goto(ORIGIN + path);
    await expect(this.editor).toBeFocused();
  }

  /** Goes to another page by the sidebar, with no load. */
  follow(link: string) {
    return this.page.getByRole("navigation").getByRole("link", { name: link }).click();
  }

  /** Replaces the draft in one go, as a paste does. */
  async write(text: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Sends the draft and waits for the whole reply. */
  async send(how = () => this.page.keyboard.press("Enter")) {
    const sent = this.page.waitForResponse("**/api/reach/reply-ends");
    await how();
    await sent;
    await expect(this.page.getByTestId("chat-input-send")).toBeVisible();
  }

  async say(text: string) {
    await this.write(text);
    await this.send();
  }

  /** Writes a draft, and waits until the strip offers `memory` for it. */
  async writeUntilOffered(text: string, memory: string) {
    await this.write(text);
    await this.expectStrip().toMatch(new RegExp(`(will be added|附上 \\d)[^]*${memory}`));
  }

  expectStrip() {
    return expect.poll(() => this.inStrip((frame) => frame.textContent).then((text) => text ?? ""));
  }

  async clickInStrip(name: string) {
    const centre = () =>
      this.inStrip((frame, name) => {
        const buttons = [...frame.querySelectorAll("button")];
        const box = buttons.find((it) => (it.ariaLabel ?? it.textContent).includes(name))?.getBoundingClientRect();
        // The strip takes its place on the frame after it is drawn.
        return box && frame.style.width ? [box.x + box.width / 2, box.y + box.height / 2] : undefined;
      }, name);
    await expect.poll(centre).toBeDefined();
    const [x, y] = await centre();
    await this.page.mouse.click(x, y);
  }

  /** Only the debugger can see into a closed shadow root. Undefined when there is no strip. */
  async inStrip<T>(read: (frame: HTMLElement, argument: string) => T, argument = ""): Promise<T | undefined> {
    const session = await this.page.context().newCDPSession(this.page);
    try {
      const host = await session.send("Runtime.evaluate", { expression: "document.querySelector('aforesaid-strip')" });
      if (!host.result.objectId) return undefined;
      const { node } = await session.send("DOM.describeNode", { objectId: host.result.objectId, pierce: true });
      const { object } = await session.send("DOM.resolveNode", { backendNodeId: node.shadowRoots[0].backendNodeId });
      const { result } = await session.send("Runtime.callFunctionOn", {
        objectId: object.objectId,
        functionDeclaration: `function (argument) { return (${read})(this.firstChild, argument); }`,
        arguments: [{ value: argument }],
        returnByValue: true,
      });
      return result.value;
    } finally {
      await session.detach();
    }
  }
}
