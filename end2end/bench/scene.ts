/** Starting points for trials. Each is made once, and each trial gets a new browser on a copy. */

import { setTimeout as delay } from "node:timers/promises";
import type { CDPSession, Page } from "@playwright/test";
import { Device } from "../support/device.ts";
import { playwrightSession } from "../support/freeze.ts";
import { removeFolder, temporaryFolder } from "../support/paths.ts";
import { type Profile, UNLIMITED } from "./profiles.ts";
import { addStopwatch } from "./stopwatch.ts";
import type { Wire } from "./wire.ts";

/** A browser that is still starting up competes with the page for the processor. */
const START_UP_MS = 800;
/** V8 caches a script's compiled code over its first few runs, as it has on a phone in use. */
const WARM_UP_LOADS = 2;

/** What lasts until the run ends. */
export const lasting = new AsyncDisposableStack();

export interface Scene {
  /** Its port is part of the origin, so a browser's data belongs with it. */
  wire: Wire;
  /** A browser's data. Without it, the browser is new. */
  saved?: string;
}

/** Starts to make what a part's trials begin from. */
export type States = () => Promise<Scene>[];

export interface Visit extends AsyncDisposable {
  device: Device;
  /** Blank, with a stopwatch. */
  tab: Page;
  session: CDPSession;
  wire: Wire;
}

/**
 * Playwright has Chromium record each tab's requests. The page's process then keeps a copy of every
 * body, which costs time and would count as the app's memory.
 */
export async function stopRecording(tab: Page): Promise<void> {
  await playwrightSession(tab).send("Network.disable");
}

/** The wire starts cut. */
export async function visit({ wire, saved }: Scene, profile: Profile): Promise<Visit> {
  wire.cut();
  await using unfinished = new AsyncDisposableStack();
  const options = { from: saved, context: { baseURL: wire.origin } };
  const device = await Device.create({ port: wire.serverPort }, options);
  unfinished.defer(() => device.dispose());
  await addStopwatch(device.context);
  const tab = device.context.pages()[0] ?? (await device.context.newPage());
  await stopRecording(tab);
  const session = await device.context.newCDPSession(tab);
  if (profile !== UNLIMITED) await delay(START_UP_MS);
  await session.send("Emulation.setCPUThrottlingRate", { rate: profile.cpuSlowdown });
  const held = unfinished.move();
  return { device, tab, session, wire, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

/** Prints how long it was until it was disposed of. */
export function settingUp(name: string): Disposable {
  const startMs = performance.now();
  const seconds = (): string => ((performance.now() - startMs) / 1_000).toFixed(1);
  return { [Symbol.dispose]: () => console.error(`Setting up ${name} took ${seconds()} s`) };
}

/** The scene that `change` leaves. `load` opens its page again, and resolves once that is idle. */
export async function prepare(
  name: string,
  scene: Scene,
  change: (at: Visit) => Promise<unknown>,
  load: (at: Visit) => Promise<unknown>,
): Promise<Scene> {
  using _turn = await scene.wire.turn();
  using _ = settingUp(name);
  await using setting = await visit(scene, UNLIMITED);
  scene.wire.connect();
  await change(setting);
  for (let n = 0; n < WARM_UP_LOADS; n++) await load(setting);
  const saved = lasting.adopt(await temporaryFolder("scene"), removeFolder);
  await setting.device.quitAndCopy(saved);
  return { wire: scene.wire, saved };
}
