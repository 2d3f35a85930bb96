/** A demo server and one device, behind the tests' link so that it can be given faults. */

import { Caller, DISPATCHER, ENGINEER } from "../../support/api.ts";
import { App } from "../../support/app.ts";
import { Device, type DeviceOptions } from "../../support/device.ts";
import { Records } from "../../support/records.ts";
import { Server } from "../../support/server.ts";
import { DESK } from "../profiles.ts";
import { stopRecording } from "../scene.ts";
import { addStopwatch } from "../stopwatch.ts";
import { JOBS, makeJobs } from "../workload.ts";

export interface Rig extends AsyncDisposable {
  server: Server;
  office: Caller;
  records: Records;
  device: Device;
}

export interface Phone extends Rig {
  app: App;
  /** By each job's number in the workload. */
  ids: string[];
}

/** Whatever `fill` resolves to joins the rig. */
export async function rigUp<More>(
  screen: DeviceOptions["screen"],
  fill: (rig: Omit<Rig, keyof AsyncDisposable>) => Promise<More>,
): Promise<Rig & More> {
  await using unfinished = new AsyncDisposableStack();
  const server = unfinished.adopt(await Server.create(), (it) => it.dispose());
  const device = unfinished.adopt(await Device.create(server, { screen }), (it) => it.dispose());
  await addStopwatch(device.context);
  const office = await Caller.signIn(server, DISPATCHER);
  const rig = { server, device, office, records: new Records(server) };
  const more = await fill(rig);
  const held = unfinished.move();
  return { ...rig, ...more, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

/** The demo's engineer at a desk's distance, with the workload's jobs beside their own. */
export function phone(): Promise<Phone> {
  return rigUp("phone", async ({ office, records, device }) => {
    const ids = await office.create(makeJobs(0, JOBS, records.userId(ENGINEER)));
    const app = await App.install(device, ENGINEER);
    await stopRecording(app.tab);
    device.link.latencyMs = DESK.roundTripMs;
    return { app, ids };
  });
}
