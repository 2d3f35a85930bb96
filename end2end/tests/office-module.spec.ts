import { DISPATCHER, ENGINEER } from "../support/api.ts";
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

test("a template's page fetches the office's module for its editor, and not for an engineer", async ({
  newDevice,
}) => {
  const computer = await newDevice({ screen: "desktop" });
  const desk = await App.install(computer, DISPATCHER);
  await desk.go("Records");
  await desk.button("Checklists").click();
  await desk.tab.getByRole("link", { name: /boiler/i }).click();
  await expect(desk.button("Add item")).toBeVisible();
  const { pathname } = new URL(desk.tab.url());

  const phone = await newDevice();
  const app = await App.install(phone, ENGINEER);
  await app.tab.goto(pathname);
  await expect(app.title).toHaveText(/boiler/i);
  expect(phone.link.paths.filter((path) => OFFICE_FILE.test(path))).toEqual([]);

  const laptop = await newDevice({ screen: "desktop" });
  const blocked = laptop.link.intercept(OFFICE_FILE, noSignal);
  const other = await App.open(laptop, pathname);
  await other.signIn(DISPATCHER);
  await expect(other.tab.getByText("The office’s screens download once")).toBeVisible();
  blocked.remove();
  await other.button("Try again").click();
  await expect(other.button("Add item")).toBeVisible();
});
