/** The working day's `test`, with a device whose engine the Playwright project chooses. */

import { writeFile } from "node:fs/promises";
import { test as base } from "../day.ts";
import { hasFailed } from "../fixtures.ts";
import { DrivenDevice } from "./device.ts";
import { firefox } from "./firefox.ts";
import { webkit } from "./webkit.ts";

export { expect } from "../day.ts";

const ENGINES = { firefox, webkit };

export interface EngineOptions {
  engine: keyof typeof ENGINES;
}

export const test = base.extend<EngineOptions & { device: DrivenDevice }>({
  engine: ["firefox", { option: true }],

  device: async ({ engine, server }, use, info) => {
    info.skip(engine === "webkit" && process.platform !== "linux", "WebKitGTK needs Linux");
    const device = await DrivenDevice.create(ENGINES[engine], server);
    await use(device);
    if (hasFailed(info)) {
      await writeFile(info.outputPath("browser.log"), device.log);
      // A browser that has crashed has no picture to give.
      const picture = await device.tab?.screenshot().catch(() => undefined);
      if (picture) await writeFile(info.outputPath("device.png"), picture);
    }
    await device.dispose();
  },
});
