/** Finds Chromium and says how to launch it. Run by itself, it prints the path or fails. */

import { chromium, type LaunchOptions } from "@playwright/test";
import { findProgram } from "./programs.ts";

/** Resolves to loopback, but unlike `localhost` is not a secure context. */
export const INSECURE_HOST = "jobsheet.test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

const DISABLED_FEATURES = [
  // Pages for an address bar that no one sees, which took half of a short test's processor time.
  "PreloadTopChromeWebUI",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxFullPopup",
  "WebUIOmniboxPopup",
  // Chromium reads only the last such list, so these are repeated from Playwright's own.
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "ThirdPartyStoragePartitioning",
];

export function launchOptions(): LaunchOptions {
  return {
    executablePath: findChromium(),
    args: [
      // No other name resolves, so neither a test nor the browser itself can leave this machine.
      `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP localhost 127.0.0.1, MAP 127.0.0.1 127.0.0.1, MAP * ~NOTFOUND`,
      "--no-proxy-server",
      `--disable-features=${DISABLED_FEATURES.join()}`,
    ],
  };
}

function findChromium(): string {
  return findProgram("CHROMIUM", [...NAMES, chromium.executablePath()]);
}

if (process.argv[1] === import.meta.filename) {
  console.log(findChromium());
}
