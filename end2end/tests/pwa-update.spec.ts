import type { Page } from "@playwright/test";
import { ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { answer, captivePortal, type Fault } from "../support/faults.ts";
import { expect, test } from "../support/fixtures.ts";
import { clearHttpCache, loseCachedFiles, tryUpdate, WASM } from "../support/pwa.ts";
import { Release } from "../support/release.ts";

const updateNotice = (tab: Page) => new App(tab).updateOffer;
const usesSheet = (tab: Page, path: string) => tab.locator(`link[href="${path}"]`);
const cacheNames = (tab: Page) => tab.evaluate(() => caches.keys());

async function acceptUpdate(tab: Page, release: Release): Promise<void> {
  await tab.getByRole("button", { name: "Update", exact: true }).click();
  await expect(usesSheet(tab, release.newSheet)).toBeAttached();
  await expect(new App(tab).title).toHaveText("Jobs");
}

let second: Release;
test.beforeAll(async () => {
  second = await Release.create("second");
});

test("an update is offered and not forced, and another tab keeps its version", async ({
  newDevice,
}) => {
  const device = await newDevice();
  const { tab } = await App.install(device, ENGINEER);
  const other = await device.openTab();
  await expect(new App(other).title).toHaveText("Jobs");
  await clearHttpCache(tab);
  device.link.paths.length = 0;

  second.serve(device.link);
  await tab.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(updateNotice(tab)).toBeVisible();
  expect(
    device.link.paths.filter((path) => WASM.test(path)),
    "unchanged files are reused",
  ).toEqual([]);

  device.link.cut();
  await tab.reload();
  await expect(usesSheet(tab, second.oldSheet)).toBeAttached();
  await acceptUpdate(tab, second);
  await expect(updateNotice(tab)).toBeHidden();

  await expect(usesSheet(other, second.oldSheet)).toBeAttached();
  expect(await other.evaluate(async () => (await fetch("/index.html")).text())).toContain(
    second.oldSheet,
  );
  expect(await other.evaluate(async (path) => (await fetch(path)).ok, second.oldSheet)).toBe(true);
  await new App(other).rows.first().click();
  await expect(other.getByRole("button", { name: "Add note" })).toBeVisible();
  await other.goBack();
  await acceptUpdate(other, second);
});

test("an update is applied though requests keep waking the outgoing worker", async ({
  newDevice,
}) => {
  const device = await newDevice();
  const { tab } = await App.install(device, ENGINEER);
  second.serve(device.link);
  await tab.reload();
  await expect(updateNotice(tab)).toBeVisible();
  await tab.evaluate(() => {
    const keepAsking = async () => {
      for (let count = 0; count < 20; count++) {
        await fetch("/icon.svg");
        await new Promise((resolve) => setTimeout(resolve, 4));
      }
    };
    addEventListener("click", () => void keepAsking(), { capture: true });
  });
  await acceptUpdate(tab, second);
});

const corruptions: Record<string, Fault> = {
  "a portal's page": captivePortal,
  "a truncated file": async (request, forward) => {
    const whole = await forward({ ...request, path: second.oldSheet, headers: {} });
    return { ...whole, body: whole.body.subarray(0, 40) };
  },
  "a server error": answer({ status: 503 }),
};
for (const [name, fault] of Object.entries(corruptions)) {
  test(`an update with ${name} in it never goes live, and a later try resumes`, async ({
    newDevice,
  }) => {
    const device = await newDevice();
    let { tab } = await App.install(device, ENGINEER);
    const corruption = device.link.intercept(second.newSheet, fault);
    second.serve(device.link);
    expect(await tryUpdate(tab)).toBe("redundant");
    await expect(updateNotice(tab)).toBeHidden();

    // With every tab closed, a worker that had installed would now take over.
    device.link.cut();
    await device.restart();
    tab = await device.openTab();
    await expect(new App(tab).title).toHaveText("Jobs");
    await expect(usesSheet(tab, second.oldSheet)).toBeAttached();

    corruption.remove();
    device.link.paths.length = 0;
    device.link.restore();
    await tab.reload();
    await acceptUpdate(tab, second);
    expect(device.link.paths).not.toContain("/index.html");
  });
}

test("a version that has lost files is replaced without waiting", async ({ newDevice }) => {
  const device = await newDevice();
  const { tab } = await App.install(device, ENGINEER);
  await loseCachedFiles(tab, /\.css$/);
  const first = await tab.evaluateHandle(() => navigator.serviceWorker.controller);
  second.serve(device.link);
  await tab.evaluate(() => dispatchEvent(new Event("online")));
  await tab.waitForFunction((old) => navigator.serviceWorker.controller !== old, first);
  await tab.reload();
  await expect(usesSheet(tab, second.newSheet)).toBeAttached();
});

test("an old version's files are deleted once its last tab has closed", async ({ newDevice }) => {
  const third = await Release.create("third");
  const device = await newDevice();
  const { tab: oldest } = await App.install(device, ENGINEER);
  const [firstCache] = await cacheNames(oldest);
  const tab = await device.openTab();
  second.serve(device.link);
  await tab.reload();
  await acceptUpdate(tab, second);
  third.serve(device.link);
  await tab.reload();
  await acceptUpdate(tab, third);
  expect(await cacheNames(tab)).toHaveLength(3);

  await oldest.close();
  await tab.reload();
  await expect.poll(() => cacheNames(tab)).toHaveLength(2);
  expect(await cacheNames(tab)).not.toContain(firstCache);
});
