/** The suite in `crates/testing`, on the real IndexedDB and locks. */

import { App } from "../support/app.ts";
import { expect, test, theTestBuild } from "../support/day.ts";

/** `ROOM_BYTES` of the suite. */
const ROOM_BYTES = 8 << 20;

test("IndexedDB, Web Locks and leases keep the storage ports' contracts", async ({ newDevice }) => {
  // The cached app would use up the room.
  const phone = await newDevice({ context: { serviceWorkers: "block" } });
  (await theTestBuild()).serve(phone.link);
  const app = await App.open(phone, "/icon.svg");
  // Chromium remembers for a while that there was room, so the limit is set before any write.
  await phone.setQuota(app.tab, ROOM_BYTES);
  await app.tab.exposeFunction("setQuota", (bytes) => phone.setQuota(app.tab, bytes));
  await app.tab.goto("/");
  await expect(app.button("Sign in")).toBeVisible();

  const check = (name, hook) =>
    test.step(name, async () => {
      const cases = JSON.parse(await app.tab.evaluate(`wasm_bindgen.${hook}(setQuota)`));
      expect(cases.length).toBeGreaterThan(0);
      expect.soft(cases.filter(([, breach]) => breach !== null)).toEqual([]);
    });
  await check("a user's database", "store_conformance");
  await check("the device's, with Web Locks", "host_conformance");
  await app.tab.evaluate(() => delete Navigator.prototype.locks);
  await check("the device's, with leases", "host_conformance");
});
