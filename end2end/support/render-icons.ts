/** Renders the PNG icons from `public/icon.svg`. Run it through `scripts/icons`. */

import sharp from "sharp";
import { inCheckout } from "./paths.ts";

const BRAND = "#0b5cad";

/** With `square`, the corners are filled in: iOS and Android cut their own shape. */
const ICONS = [
  { name: "any", sizePx: 192, marginPx: 0, square: false },
  { name: "any", sizePx: 512, marginPx: 0, square: false },
  { name: "apple", sizePx: 180, marginPx: 0, square: true },
  // Android may cut away all but a circle 80% as wide.
  { name: "maskable", sizePx: 512, marginPx: 40, square: true },
];

for (const { name, sizePx, marginPx, square } of ICONS) {
  const margin = { top: marginPx, right: marginPx, bottom: marginPx, left: marginPx };
  await sharp(inCheckout("public/icon.svg"))
    .resize(sizePx - 2 * marginPx)
    .flatten(square && { background: BRAND })
    .extend({ ...margin, background: BRAND })
    // A palette makes these a fraction of the size.
    .png({ palette: true, dither: 0, effort: 10, compressionLevel: 9 })
    .toFile(inCheckout(`public/icons/${name}-${sizePx}.png`));
}
