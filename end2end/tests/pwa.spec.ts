import { ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { INSECURE_HOST } from "../support/chromium.ts";
import { captivePortal } from "../support/faults.ts";
import { expect, test } from "../support/fixtures.ts";
import { send } from "../support/http.ts";
import { cachedPaths, clearHttpCache, loseCachedFiles, OFFICE_FILE, WASM } from "../support/pwa.ts";
import { BUILT_APP, readBuild } from "../support/release.ts";

/** Just above its present size, so that growth is noticed. docs/performance.md has the goal. */
const BUDGET_BYTES = 785_000;

/** What an engineer's device holds. */
const builtFiles = async () =>
  [...(await readBuild(BUILT_APP)).keys()].filter((path) => !OFFICE_FILE.test(path));

test.describe("installing", () => {
  test.use({ chromium: "whole" });

  test("an engineer's app downloads within its budget", async ({ server }) => {
    let totalBytes = 0;
    for (const path of await builtFiles()) {
      const headers = { "accept-encoding": "br" };
      const reply = await send(server.port, {
        method: "GET",
        path,
        headers,
        body: Buffer.alloc(0),
      });
      expect(reply.status, path).toBe(200);
      totalBytes += reply.body.length;
    }
    expect(totalBytes).toBeLessThan(BUDGET_BYTES);
  });

  test("Chromium finds nothing against installing, and the app offers it", async ({
    newDevice,
  }) => {
    const device = await newDevice({ screen: "desktop" });
    const { tab } = await App.install(device, ENGINEER);
    const session = await device.context.newCDPSession(tab);
    expect((await session.send("Page.getAppManifest")).errors).toEqual([]);
    expect((await session.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);
    await tab.goto("/sync");
    await expect(tab.getByRole("button", { name: "Install app" })).toBeVisible();
  });

  test("a first visit downloads the wasm once, offers no update and then works offline", async ({
    newDevice,
  }) => {
    const device = await newDevice();
    const { tab } = await App.install(device, ENGINEER);
    expect(device.link.paths.filter((path) => WASM.test(path))).toHaveLength(1);
    await expect(tab.getByText("A new version is ready")).toBeHidden();
    device.link.cut();
    await clearHttpCache(tab);
    await tab.reload();
    await expect(new App(tab).title).toHaveText("Jobs");
  });

  test("a first install that failed is tried again when signal returns", async ({ newDevice }) => {
    const device = await newDevice();
    const portal = device.link.intercept("/index.html", captivePortal);
    const app = await App.open(device);
    const { tab } = app;
    await portal.done;
    await expect
      .poll(() =>
        tab.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length),
      )
      .toBe(0);
    portal.remove();
    await tab.evaluate(() => dispatchEvent(new Event("online")));
    await app.untilCached();
    expect(await cachedPaths(tab)).toContain("/index.html");
  });
});

test.describe("without HTTPS", () => {
  // The demo answers only to a loopback name.
  test.use({ demo: false });

  test("an insecure origin is told that it needs HTTPS", async ({ newDevice }) => {
    const device = await newDevice();
    const tab = await device.openTab(`http://${INSECURE_HOST}:${device.link.port}/`);
    await expect(tab.getByRole("heading", { name: "Jobsheet needs HTTPS" })).toBeVisible();
  });
});

test.describe("offline", () => {
  for (const fault of ["cut", "hang"] as const) {
    test(`after a kill every route opens from the cache (link: ${fault})`, async ({
      newDevice,
    }) => {
      const device = await newDevice();
      const { tab: first } = await App.install(device, ENGINEER);
      const job = await new App(first).rows.first().getAttribute("href");
      await clearHttpCache(first);
      await device.restart();
      await device.openTab();
      await device.kill();

      device.link[fault]();
      await device.launch();
      await expect((await App.open(device)).title).toHaveText("Jobs");
      await expect((await App.open(device, job ?? "")).button("Add note")).toBeVisible();
      await expect(
        (await App.open(device, "/sync?from=shortcut")).button("Sync now"),
      ).toBeVisible();
    });
  }

  test("only the app's files are cached, and never the server's answers", async ({ newDevice }) => {
    const device = await newDevice();
    const { tab } = await App.install(device, ENGINEER);
    const reachable = () =>
      tab.evaluate(() =>
        Promise.all(
          ["/api/welcome", "/healthz"].map((path) =>
            fetch(path).then(
              (r) => r.ok,
              () => false,
            ),
          ),
        ),
      );
    expect(await reachable()).toEqual([true, true]);
    device.link.cut();
    expect(await reachable()).toEqual([false, false]);
    await expect(device.openTab("/api/welcome")).rejects.toThrow("net::ERR");
    // An icon is cached only if the browser has asked for it.
    const isRequired = (path: string) => path !== "/sw.js" && !path.startsWith("/icons/");
    expect((await cachedPaths(tab)).filter((path) => !path.startsWith("/icons/")).sort()).toEqual(
      (await builtFiles()).filter(isRequired).sort(),
    );
  });

  test("a file lost from the cache is fetched again, and kept only if it is right", async ({
    newDevice,
  }) => {
    const device = await newDevice();
    const { tab } = await App.install(device, ENGINEER);
    const wasm = (await builtFiles()).find((path) => WASM.test(path)) ?? "";
    await loseCachedFiles(tab, WASM);

    const portal = device.link.intercept(WASM, captivePortal);
    expect(
      await tab.evaluate(
        (path) =>
          fetch(path).then(
            () => "served",
            () => "refused",
          ),
        wasm,
      ),
    ).toBe("refused");
    expect(await cachedPaths(tab)).not.toContain(wasm);

    portal.remove();
    await tab.reload();
    await expect(new App(tab).title).toHaveText("Jobs");
    expect(await cachedPaths(tab)).toContain(wasm);
  });

  test("the app still opens offline when its record of versions has been cleared", async ({
    newDevice,
  }) => {
    const device = await newDevice();
    const { tab } = await App.install(device, ENGINEER);
    const session = await device.context.newCDPSession(tab);
    await tab.goto("/icon.svg");
    await session.send("Storage.clearDataForOrigin", {
      origin: device.link.origin,
      storageTypes: "indexeddb",
    });
    await clearHttpCache(tab);
    await device.restart();
    device.link.cut();
    await expect((await device.openTab()).getByRole("heading").first()).toBeVisible();
  });
});
