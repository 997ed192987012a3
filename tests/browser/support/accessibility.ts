import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Runs axe in both themes. With SHOTS naming a folder, it also leaves a screenshot of each there. */
export async function expectAccessibleState(page: Page, state: string) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    // The usual mode opens a tab of its own, which the panel would follow.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations.map(({ id, nodes }) => `${state}, ${id}: ${nodes.map(({ html }) => html)}`)).toEqual([]);
    if (process.env.SHOTS) await shoot(page, `${process.env.SHOTS}/${state}-${colorScheme}.png`);
  }
}

/** In a window as tall as the page, so that fixed bars are at its edges. */
async function shoot(page: Page, path: string) {
  const size = page.viewportSize();
  await page.setViewportSize({ ...size, height: await page.evaluate(() => document.documentElement.scrollHeight) });
  await page.screenshot({ path });
  await page.setViewportSize(size);
}
