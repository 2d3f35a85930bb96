/** Playwright's `test`, with a server and devices that are cleaned up after each test. */

import { test as base, type TestInfo } from "@playwright/test";
import type { Build } from "./chromium.ts";
import { Device, type DeviceOptions } from "./device.ts";
import { Server } from "./server.ts";

export { expect } from "@playwright/test";

const SCREENSHOT_TIMEOUT_MS = 2_000;

interface Fixtures {
  /** `test.use({ demo: false })` starts the server on an empty folder. */
  demo: boolean;
  /** `test.use({ chromium: "whole" })` is for what the headless shell lacks. */
  chromium: Build;
  server: Server;
  newDevice: (options?: DeviceOptions) => Promise<Device>;
}

export const test = base.extend<Fixtures>({
  demo: [true, { option: true }],
  chromium: ["shell", { option: true }],

  server: async ({ demo }, use, info) => {
    const server = await Server.create({ demo });
    await use(server);
    if (hasFailed(info)) await info.attach("server log", { body: server.logs });
    await server.dispose();
  },

  newDevice: async ({ server, chromium }, use, info) => {
    const devices: Device[] = [];
    await use(async (options) => {
      const device = await Device.create(server, { chromium, ...options });
      devices.push(device);
      return device;
    });
    if (hasFailed(info)) await saveScreenshots(devices, info);
    // One device's page error must not leave another's browser running.
    const outcomes = await Promise.allSettled(devices.map((device) => device.dispose()));
    for (const outcome of outcomes) {
      if (outcome.status === "rejected") throw outcome.reason;
    }
  },
});

export function hasFailed(info: TestInfo): boolean {
  return info.status !== info.expectedStatus;
}

async function saveScreenshots(devices: Device[], info: TestInfo): Promise<void> {
  const shots = devices.flatMap((device, deviceIndex) =>
    device.tabs.map((tab, tabIndex) => {
      const path = info.outputPath(`device-${deviceIndex + 1}-tab-${tabIndex + 1}.png`);
      return tab.screenshot({ path, timeout: SCREENSHOT_TIMEOUT_MS });
    }),
  );
  // A frozen or crashed tab has no picture to give.
  await Promise.allSettled(shots);
}
