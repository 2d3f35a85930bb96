/** Two ways to press a button, which Chromium schedules differently. */

import { setTimeout as delay } from "node:timers/promises";
import type { Locator } from "@playwright/test";

type Press = (button: Locator) => Promise<void>;

export const FRAME_MS = 1_000 / 60;
/** Lets the page finish with whatever came before. */
export const REST_MS = 100;
/** Sooner than this, a touch is the second half of a double tap, which the app ignores. */
const DOUBLE_TAP_MS = 450;

/** A click event and nothing else, which times the page's own work. */
export const byScript: Press = async (button) => {
  await delay(REST_MS);
  await button.evaluate((element: HTMLElement) => element.click());
};

/**
 * A real touch. After one, Chromium holds back IndexedDB's replies until it has drawn a frame, so
 * the touch lands at a random point in the frame, as a finger's does.
 */
export const byTouch: Press = async (button) => {
  const box = await button.boundingBox();
  if (!box) throw new Error("The button is not on the screen");
  await delay(DOUBLE_TAP_MS + Math.random() * FRAME_MS);
  await button.page().touchscreen.tap(box.x + box.width / 2, box.y + box.height / 2);
};
