/** Renders the PNG icons from `public/icon.svg`. Run it through `scripts/icons`. */

import { readFile } from "node:fs/promises";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.ts";
import { inCheckout } from "./paths.ts";

/** iOS and Android cut their own shape from a full square. */
const SQUARE = "#tile { rx: 0 }";
/** Android may cut away all but a circle 80% as wide. */
const INSET = "#sheet { transform: scale(0.84); transform-origin: center }";

const ICONS = [
  { name: "any", sizePx: 192, style: "" },
  { name: "any", sizePx: 512, style: "" },
  { name: "apple", sizePx: 180, style: SQUARE },
  { name: "maskable", sizePx: 512, style: SQUARE + INSET },
];

const svg = await readFile(inCheckout("public/icon.svg"), "utf8");
const browser = await chromium.launch(launchOptions());
for (const { name, sizePx, style } of ICONS) {
  const page = await browser.newPage({ viewport: { width: sizePx, height: sizePx } });
  await page.setContent(`<style>body { margin: 0 } svg { display: block } ${style}</style>${svg}`);
  const path = inCheckout(`public/icons/${name}-${sizePx}.png`);
  await page.screenshot({ path, omitBackground: true });
}
await browser.close();
