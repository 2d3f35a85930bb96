import { defineConfig } from "@playwright/test";

// "Today" must not end during a run, so the servers and browsers live where it is about noon.
// Workers read this file again, and keep the zone that they inherit.
const hoursWest = new Date().getUTCHours() - 12;
process.env.JOBSHEET_TEST_ZONE ??= `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;
process.env.TZ = process.env.JOBSHEET_TEST_ZONE;

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 2,
  // A test that passes only sometimes has found a race.
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: { actionTimeout: 15_000, navigationTimeout: 15_000 },
  reporter: "list",
});
