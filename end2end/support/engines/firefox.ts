/** Firefox, through geckodriver. Run by itself, it prints the browser's path or fails. */

import { rm } from "node:fs/promises";
import path from "node:path";
import { Builder } from "selenium-webdriver";
import { findProgram } from "../programs.ts";
import type { Engine } from "./engine.ts";

const NAMES = ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"];

/** Beyond geckodriver's own, which already stop updates, telemetry and Safe Browsing. */
const PREFERENCES = {
  // No name but localhost resolves, so neither a test nor the browser can leave this machine.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  // Processes and pages that no test uses.
  "browser.newtab.preload": false,
  "browser.newtabpage.enabled": false,
  "dom.ipc.processPrelaunch.enabled": false,
  "extensions.webextensions.remote": false,
  "browser.backup.enabled": false,
  "intl.accept_languages": "en-GB",
};

export const firefox: Engine = {
  errorLine: /^JavaScript error: http:\/\/localhost.*/gm,
  workerFiles: "serviceworker.txt",

  async launch(processes, profile, size) {
    // A killed Firefox leaves this behind, and geckodriver would connect to whatever has the port now.
    await rm(path.join(profile, "MarionetteActivePort"), { force: true });
    const port = await processes.start(["geckodriver", "--port", "0", "--websocket-port", "0"], {
      // Firefox heeds the settings server above only with this, which also forbids other hosts.
      env: { MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
      ready: /Listening on \S+:(\d+)\n/,
    });
    const options = {
      binary: findFirefox(),
      args: ["--headless", "--profile", profile],
      prefs: PREFERENCES,
    };
    const driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(`http://127.0.0.1:${port}`)
      .withCapabilities({
        browserName: "firefox",
        webSocketUrl: true,
        "moz:firefoxOptions": options,
      })
      .build();
    // A window cannot be as narrow as a phone, but the page in it can.
    const params = { context: await driver.getWindowHandle(), viewport: size };
    await (await driver.getBidi()).send({ method: "browsingContext.setViewport", params });
    return driver;
  },
};

function findFirefox(): string {
  return findProgram("FIREFOX", NAMES);
}

if (process.argv[1] === import.meta.filename) {
  console.log(findFirefox());
}
