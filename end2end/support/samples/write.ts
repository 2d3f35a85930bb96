/** Replaces the folder named in the first argument with a new sample. `scripts/fixtures` runs it. */

import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { Device } from "../device.ts";
import { inCheckout, removeFolder } from "../paths.ts";
import { Server } from "../server.ts";
import { makeSample } from "./story.ts";

const folder = inCheckout(process.argv[2] ?? "");
if (path.dirname(folder) !== inCheckout("fixtures/samples")) {
  throw new Error(`${folder} is not a folder in fixtures/samples`);
}
const server = await Server.create({ demo: false });
try {
  const phone = await Device.create(server);
  const files = await makeSample(server, phone).finally(() => phone.dispose());
  await removeFolder(folder);
  for (const [name, content] of files) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), content);
  }
} finally {
  await server.dispose();
}
