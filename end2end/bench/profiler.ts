/** `--cpu-profile`: what the page's main thread did during a measured span. */

import { isProfiling } from "./options.ts";
import type { Profile } from "./profiles.ts";
import { save } from "./report.ts";
import type { Visit } from "./scene.ts";

const SAMPLE_EVERY_US = 200;

export async function profiled<T>(
  { session }: Visit,
  name: string,
  profile: Profile,
  span: () => Promise<T>,
): Promise<T> {
  if (!isProfiling) return span();
  await session.send("Profiler.enable");
  await session.send("Profiler.setSamplingInterval", { interval: SAMPLE_EVERY_US });
  await session.send("Profiler.start");
  const result = await span();
  const file = `${name}-${profile.name}.cpuprofile`;
  console.error(`Saved ${await save(file, (await session.send("Profiler.stop")).profile)}`);
  return result;
}
