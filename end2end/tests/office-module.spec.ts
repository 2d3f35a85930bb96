import { DISPATCHER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { noSignal } from "../support/faults.ts";
import { expect, test } from "../support/fixtures.ts";
import { clearHttpCache, OFFICE_FILE, tryUpdate } from "../support/pwa.ts";
import { Release } from "../support/release.ts";

test("the board opens offline though it was never opened, and after an update", async ({
  newDevice,
}) => {
  const computer = await newDevice({ screen: "desktop" });
  const desk = await App.install(computer, DISPATCHER);
  const next = await Release.create("next", {
    spoil: [/^jobsheet-office\.js$/, (script) => `${script.toString()}self.isNext = true;`],
  });
  next.serve(computer.link);
  expect(await tryUpdate(desk.tab)).toBe("installed");
  computer.link.cut();
  await clearHttpCache(desk.tab);
  await desk.go("Board");
  await expect(desk.title).toHaveText("Board");

  await desk.button("Update").click();
  await desk.tab.waitForFunction(() => self.isNext);
  await expect(desk.title).toHaveText("Board");
});

test("without the office's module, the app says so and the rest of it works", async ({
  newDevice,
}) => {
  const computer = await newDevice({ screen: "desktop" });
  const blocked = computer.link.intercept(OFFICE_FILE, noSignal);
  const desk = await App.open(computer, "/board");
  await desk.signIn(DISPATCHER);
  await expect(desk.title).toHaveText("The office’s screens are not on this device");
  await expect(desk.banner).toHaveText("Up to date");
  blocked.remove();
  await desk.button("Try again").click();
  await expect(desk.title).toHaveText("Board");
});
