/** Draws the docs' pictures from the packaged app. */

import { DISPATCHER, ENGINEER } from "./api.ts";
import { App } from "./app.ts";
import { Device } from "./device.ts";
import { inCheckout } from "./paths.ts";
import { Records } from "./records.ts";
import { Server } from "./server.ts";
import { tour } from "./tour.ts";

const PHONE = { width: 375, height: 760 };
const GAP_PX = 24;

type Scene = (phone: Device, computer: Device, server: Server) => Promise<Buffer[]>;

/** Three moments of an engineer's morning. */
async function story(phone: Device, computer: Device, server: Server): Promise<Buffer[]> {
  const titles = new Records(server).openJobs(ENGINEER).map(({ details }) => details.title);
  const [first = "", second = "", third = ""] = titles;
  const [app, desk] = [await App.install(phone, ENGINEER), await App.install(computer, DISPATCHER)];
  const shots: Buffer[] = [];
  const shoot = async (): Promise<void> => {
    await app.tab.evaluate(() => scrollTo(0, 0));
    shots.push(await app.tab.screenshot());
  };
  await app.complete(first);
  await app.untilUpToDate();

  await phone.context.setOffline(true);
  await app.complete(second);
  await app.openJob(third);
  await app.button("Start work").click();
  await app.button("Pause").waitFor();
  await app.go("Jobs");
  await shoot();
  await app.openJob(third);
  await shoot();

  await desk.openJob(second);
  await desk.assign("Second Engineer");
  await desk.untilUpToDate();
  await app.go("Jobs");
  await phone.context.setOffline(false);
  await app.alerts.waitFor();
  await shoot();
  return shots;
}

/** A site, a checklist and a report. On the way it draws the board too. */
async function visit(phone: Device, computer: Device, server: Server): Promise<Buffer[]> {
  const sections: Partial<Record<string, string[]>> = {
    site: ["Site"],
    visit: ["Boiler service"],
    report: ["Defects"],
  };
  const shots: Buffer[] = [];
  await tour(phone, computer, server, async (name, app) => {
    if (name === "board") await app.tab.screenshot({ path: inCheckout("docs/board.png") });
    for (const title of sections[name] ?? []) {
      await app.visit.section(new RegExp(`^${title}`)).evaluate((it) => it.scrollIntoView());
      shots.push(await app.tab.screenshot());
    }
  });
  return shots;
}

async function sideBySide(computer: Device, shots: Buffer[], file: string): Promise<void> {
  const sheet = await computer.context.newPage();
  const images = shots.map(
    (shot) => `<img src="data:image/png;base64,${shot.toString("base64")}" width="${PHONE.width}"
      style="border-radius: 16px; outline: 1px solid #b9c2cf">`,
  );
  await sheet.setContent(
    `<main style="display: inline-flex; gap: ${GAP_PX}px; padding: 2px">${images.join("")}</main>`,
  );
  await sheet.locator("main").screenshot({ path: inCheckout(file), omitBackground: true });
}

async function draw(file: string, scene: Scene): Promise<void> {
  const server = await Server.create();
  const phone = await Device.create(server, { context: { viewport: PHONE } });
  const computer = await Device.create(server, { screen: "desktop" });
  try {
    await sideBySide(computer, await scene(phone, computer, server), file);
  } finally {
    await Promise.all([phone.dispose(), computer.dispose()]);
    await server.dispose();
  }
}

await draw("docs/screenshot.png", story);
await draw("docs/visit.png", visit);
