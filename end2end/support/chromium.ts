/** Finds Chromium and says how to launch it. Run by itself, it prints the path or fails. */

import { chromium, type LaunchOptions } from "@playwright/test";
import { findProgram } from "./programs.ts";

/** Resolves to loopback, but unlike `localhost` is not a secure context. */
export const INSECURE_HOST = "jobsheet.test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Where Debian puts it. Its script on `PATH` would lead the process group in the browser's place. */
const SHELL = "/usr/lib/chromium/chromium-headless-shell";

/**
 * The headless shell is the same engine and storage with no browser around it, and takes 30% less
 * of the processor. It has no Background Sync and cannot install an app.
 */
export type Build = "whole" | "shell";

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

export function launchOptions(build: Build = "whole"): LaunchOptions {
  return {
    executablePath: findChromium(build),
    args: [
      // No other name resolves, so neither a test nor the browser itself can leave this machine.
      `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP localhost 127.0.0.1, MAP 127.0.0.1 127.0.0.1, MAP * ~NOTFOUND`,
      "--no-proxy-server",
      `--disable-features=${DISABLED_FEATURES.join()}`,
    ],
  };
}

/** The whole browser stands in for a missing shell. */
function findChromium(build: Build): string {
  const whole = [...NAMES, chromium.executablePath()];
  return findProgram("CHROMIUM", build === "shell" ? [SHELL, ...whole] : whole);
}

if (process.argv[1] === import.meta.filename) {
  console.log(findChromium("whole"));
}
