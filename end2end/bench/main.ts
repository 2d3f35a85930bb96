/** Measures the packaged release. docs/performance.md describes the method. */

import { once } from "node:events";
import { only, refuse, shouldPause } from "./options.ts";
import { measureBoard } from "./parts/board.ts";
import { measureCommit } from "./parts/commit.ts";
import { measureImport } from "./parts/import.ts";
import { measurePhotos } from "./parts/photos.ts";
import { measureRecovery } from "./parts/recovery.ts";
import { measureTakeover } from "./parts/takeover.ts";
import { measureTouch } from "./parts/touch.ts";
import { measureUpload } from "./parts/upload.ts";
import { measureWide } from "./parts/wide.ts";
import { publish, saveResults } from "./report.ts";
import { actionStates, measureAction, measureScreens, screensStates } from "./rows/answers.ts";
import { bytesStates, measureBytes, measureDownload } from "./rows/bytes.ts";
import { measureMemory } from "./rows/memory.ts";
import { measureServer } from "./rows/server.ts";
import {
  coldStartStates,
  largeColdStartStates,
  measureColdStart,
  measureLargeColdStart,
} from "./rows/start.ts";
import { drainStates, firstSyncStates, measureDrain, measureFirstSync } from "./rows/sync.ts";
import { lasting, settingUp, type States } from "./scene.ts";

type Parts = Record<string, () => Promise<void>>;

const COMPARISON: Parts = {
  drain: measureDrain,
  "first-sync": measureFirstSync,
  "cold-start": measureColdStart,
  "cold-start-large": measureLargeColdStart,
  action: measureAction,
  screens: measureScreens,
  bytes: measureBytes,
  download: measureDownload,
  memory: measureMemory,
  server: measureServer,
};

const ALL: Parts = {
  ...COMPARISON,
  touch: measureTouch,
  takeover: measureTakeover,
  recovery: measureRecovery,
  photos: measurePhotos,
  board: measureBoard,
  import: measureImport,
  upload: measureUpload,
  commit: measureCommit,
  wide: measureWide,
};

const STATES: Record<string, States> = {
  drain: drainStates,
  "first-sync": firstSyncStates,
  "cold-start": coldStartStates,
  "cold-start-large": largeColdStartStates,
  action: actionStates,
  screens: screensStates,
  bytes: bytesStates,
};

const names = only?.includes("all") ? Object.keys(ALL) : (only ?? Object.keys(COMPARISON));
if (!names.every((name) => Object.hasOwn(ALL, name))) {
  refuse(`--only takes all, or some of: ${Object.keys(ALL).join(", ")}`);
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    publish();
    void lasting.disposeAsync().finally(() => process.exit(1));
  });
}

{
  using _ = settingUp("everything");
  // Side by side, while nothing is being timed. A failure is reported by the part that needs it.
  await Promise.allSettled(names.flatMap((name) => STATES[name]?.() ?? []));
}
if (shouldPause) {
  console.error("Press Enter to measure.");
  await once(process.stdin, "data");
  process.stdin.destroy();
}

const failed = [];
for (const [name, measure] of Object.entries(ALL).filter(([name]) => names.includes(name))) {
  const startMs = performance.now();
  try {
    await measure();
    console.error(`${name} took ${Math.round((performance.now() - startMs) / 1_000)} s`);
  } catch (error) {
    // The other parts' figures are still worth having.
    console.error(`${name} failed:`, error);
    failed.push(name);
  }
  await saveResults();
}
const isMet = publish();
if (failed.length > 0) console.log(`\nNot measured to the end: ${failed.join(", ")}.`);
await lasting.disposeAsync();
process.exitCode = isMet && failed.length === 0 ? 0 : 1;
