import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { ORIGIN } from "../../stand-in/site.ts";

/** Runs in the page. The strip draws the user's words from attributes. */
function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  return (node.dataset?.text ?? "") + [...node.childNodes].map(textOf).join("");
}

/** Runs in the page. The list then stays open in every tab. */
function openList(frame) {
  frame.querySelector("#list[aria-expanded=false]")?.click();
}

/** A tab on the stand-in. */
export class ChatPage {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  get editor() {
    return this.page.locator(".writing > *");
  }

  get sendButton() {
    return this.page.locator(".composer button", { hasText: "Send" });
  }

  async goto(path: string) {
    await this.page.goto(ORIGIN + path);
    await expect(this.editor).toBeFocused();
  }

  /** Goes to another page by the sidebar, with no load. */
  follow(link: string) {
    return this.page.getByRole("navigation").getByRole("link", { name: link }).click();
  }

  /** Replaces the draft in one go. */
  async write(text: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Through the real clipboard. */
  async paste(text: string) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async clipboard() {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Sends the draft and waits for the whole reply. */
  async send(how = () => this.page.keyboard.press("Enter")) {
    const sent = this.page.waitForResponse("**/api/reach/reply-ends");
    await how();
    await sent;
    await this.sendButton.waitFor();
  }

  /** A page that reads its draft late would lose the last keystrokes, with the extension or without. */
  catchesUp() {
    return this.page.waitForTimeout(70);
  }

  async say(text: string) {
    await this.write(text);
    await this.send();
  }

  /** Writes a draft, and waits until the strip says that it will add `memory` to it. */
  async writeUntilOffered(text: string, memory: string) {
    await this.write(text);
    await this.expectRows("ticked").toContain(memory);
  }

  expectStrip() {
    return expect.poll(async () => (await this.inStrip(textOf)) ?? "");
  }

  /** The rows that will be added, or those that will not, with the list opened. Neither while the strip is checking. */
  expectRows(which: "ticked" | "unticked") {
    const read = (frame, which) =>
      [...frame.querySelectorAll("[aria-busy=false] li")]
        .filter((row) => row.querySelector("input").checked === (which === "ticked"))
        .map(textOf)
        .join("\n");
    const opened = `(frame, which) => [(${openList})(frame), (${read})(frame, which)][1]`;
    return expect.poll(async () => (await this.inStrip<string>(opened, which)) ?? "");
  }

  /** What a screen reader was last told. */
  expectAnnounced() {
    return expect.poll(() => this.inStrip((frame) => textOf(frame.parentNode.querySelector("[role=status]"))));
  }

  /** A button, a row, an option or a result, by a part of its name. */
  async clickInStrip(name: string) {
    const centre = () =>
      this.inStrip(async (frame, name) => {
        // The strip takes its place on the frame after it is drawn.
        await new Promise(requestAnimationFrame);
        const controls = [...frame.querySelectorAll("button, label, [role=option]")];
        const control = controls.find((it) => (it.ariaLabel ?? textOf(it)).includes(name));
        control?.scrollIntoView({ block: "nearest" });
        const box = control?.getBoundingClientRect();
        return box && [box.x + box.width / 2, box.y + box.height / 2];
      }, name);
    await this.page.bringToFront();
    let point: number[];
    await expect.poll(async () => (point = await centre()), { message: name }).toBeDefined();
    await this.page.mouse.click(point[0], point[1]);
  }

  /** With SHOTS naming a folder, it also leaves a screenshot of a named state there, in each theme. */
  async expectAccessibleStrip(state?: string) {
    if (state && process.env.SHOTS) await this.#shoot(`${process.env.SHOTS}/strip-${state}`);
    // Axe goes by this property, which a closed root leaves empty.
    await this.inStrip(({ parentNode: root }) => {
      Object.defineProperty(root.host, "shadowRoot", { value: root, configurable: true });
    });
    const { violations, passes } = await new AxeBuilder({ page: this.page })
      .include("aforesaid-strip")
      .setLegacyMode()
      .options({ preload: false })
      .analyze();
    expect(violations).toEqual([]);
    expect(passes.map(({ id }) => id)).toEqual(expect.arrayContaining(["button-name", "color-contrast"]));
  }

  async #shoot(path: string) {
    for (const mode of ["dark", "light"]) {
      await this.page.evaluate((mode) => document.documentElement.setAttribute("data-mode", mode), mode);
      await this.page.screenshot({ path: `${path}-${mode}.png` });
    }
  }

  /** Only the debugger can see into a closed shadow root. Undefined when there is no strip. */
  async inStrip<T>(
    read: string | ((frame: HTMLElement, argument: string) => T),
    argument = "",
  ): Promise<Awaited<T> | undefined> {
    const session = await this.page.context().newCDPSession(this.page);
    try {
      const host = await session.send("Runtime.evaluate", { expression: "document.querySelector('aforesaid-strip')" });
      if (!host.result.objectId) return undefined;
      const { node } = await session.send("DOM.describeNode", { objectId: host.result.objectId, pierce: true });
      const { object } = await session.send("DOM.resolveNode", { backendNodeId: node.shadowRoots[0].backendNodeId });
      const { result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
        objectId: object.objectId,
        functionDeclaration: `function (argument) { ${textOf}; return (${read})(this.firstChild, argument); }`,
        arguments: [{ value: argument }],
        returnByValue: true,
        awaitPromise: true,
      });
      if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
      return result.value;
    } finally {
      await session.detach();
    }
  }
}
