import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "../support/fixtures.ts";
import { tour } from "../support/tour.ts";

const NARROWEST = { viewport: { width: 360, height: 740 } };

test("no screen has a serious accessibility fault, light or dark, or scrolls sideways", async ({
  server,
  newDevice,
}) => {
  test.setTimeout(240_000);
  const devices = [newDevice({ context: NARROWEST }), newDevice({ screen: "desktop" })];
  const [phone, computer] = await Promise.all(devices);
  const faults = [];
  await tour(phone, computer, server, async (screen, { tab }) => {
    for (const colorScheme of ["light", "dark"] as const) {
      await tab.emulateMedia({ colorScheme });
      const axe = new AxeBuilder({ page: tab }).setLegacyMode();
      // Only colours differ between the two.
      if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
      const { violations, passes } = await axe.analyze();
      expect(passes.map(({ id }) => id)).toContain("color-contrast");
      for (const { id, impact, nodes } of violations) {
        if (impact === "serious" || impact === "critical") {
          faults.push({ screen, colorScheme, id, at: nodes.map(({ html }) => html) });
        }
      }
    }
    const width = await tab.evaluate(() => document.documentElement.scrollWidth);
    if (width > tab.viewportSize().width) faults.push({ screen, width });
  });
  expect(faults).toEqual([]);
});
