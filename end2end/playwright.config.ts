import { defineConfig } from "@playwright/test";
import type { EngineOptions } from "./support/engines/fixtures.ts";

// "Today" must not end during a run, so the servers and browsers live where it is about noon.
// Workers read this file again, and keep the zone that they inherit.
const hoursWest = new Date().getUTCHours() - 12;
process.env.JOBSHEET_TEST_ZONE ??= `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;
process.env.TZ = process.env.JOBSHEET_TEST_ZONE;

const ENGINE_TESTS = "engines.spec.ts";

export default defineConfig<EngineOptions>({
  testDir: "tests",
  fullyParallel: true,
  // One more than CI has cores, as many tests sit waiting for the app's own timers.
  workers: 3,
  // A test that passes only sometimes has found a race.
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: { actionTimeout: 15_000, navigationTimeout: 15_000 },
  reporter: "list",
  projects: [
    { name: "chromium", testIgnore: ENGINE_TESTS },
    { name: "firefox", testMatch: ENGINE_TESTS, use: { engine: "firefox" } },
    { name: "webkit", testMatch: ENGINE_TESTS, use: { engine: "webkit" } },
  ],
});
