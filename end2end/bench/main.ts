/** Measures the packaged release. docs/performance.md describes the method. */

import { measureBoard } from "./board.ts";
import { measureImport } from "./import.ts";
import { only, seed } from "./options.ts";
import { measureOfflinePhotos } from "./photos.ts";
import { publish } from "./report.ts";
import { measureUpload } from "./upload.ts";

const PARTS: Record<string, (seed: number) => Promise<unknown>> = {
  phone: () => import("./phone.ts"),
  photos: measureOfflinePhotos,
  board: measureBoard,
  import: measureImport,
  upload: measureUpload,
};

for (const name of only ?? Object.keys(PARTS)) {
  const measure = PARTS[name];
  if (!measure) throw new Error(`--only takes one of: ${Object.keys(PARTS).join(", ")}`);
  await measure(seed);
}
process.exitCode = (await publish()) ? 0 : 1;
