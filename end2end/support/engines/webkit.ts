/** WebKitGTK, through its own driver, on a display that exists only in memory. */

import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { expect } from "@playwright/test";
import { Builder } from "selenium-webdriver";
import { findProgram } from "../programs.ts";
import type { Engine } from "./engine.ts";

const WINDOW = path.join(import.meta.dirname, "webkit-window.js");

/** Nothing of the user's desktop is needed, and emulating a graphics card is slow. */
const ENVIRONMENT = {
  DBUS_SESSION_BUS_ADDRESS: "disabled:",
  GDK_BACKEND: "x11",
  GSETTINGS_BACKEND: "memory",
  NO_AT_BRIDGE: "1",
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1",
};

export const webkit: Engine = {
  // It is built without web app manifests, so it does not know the policy's directive for them.
  errorLine: /^.*CONSOLE (JS|SECURITY) ERROR (?!Unrecognized .* 'manifest-src').*/gm,
  workerFiles: "data/**/ServiceWorkerRegistrations-*.sqlite3{,-wal}",

  async launch(processes, profile, { width, height }) {
    const screen = ["-screen", "0", `${width}x${height}x24`];
    const display = await processes.start(
      ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-extension", "GLX", ...screen],
      // It would leave its socket behind if it were killed.
      { ready: /^(\d+)\n/m, endWith: "SIGTERM" },
    );
    const port = await freePort();
    await processes.start(["WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`], {
      env: { ...ENVIRONMENT, DISPLAY: `:${display}` },
    });
    const server = `http://127.0.0.1:${port}`;
    const isUp = (): Promise<boolean> =>
      fetch(`${server}/status`).then(
        ({ ok }) => ok,
        () => false,
      );
    await expect.poll(isUp, { intervals: [50] }).toBe(true);
    const options = {
      binary: findProgram("GJS", ["gjs"]),
      args: ["--module", WINDOW, profile, String(width), String(height)],
    };
    return new Builder()
      .disableEnvironmentOverrides()
      .usingServer(server)
      .withCapabilities({ browserName: "WebKitGTK", "webkitgtk:browserOptions": options })
      .build();
  },
};

/** The driver cannot choose its own. */
async function freePort(): Promise<number> {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address() as AddressInfo;
  await once(holder.close(), "close");
  return port;
}
