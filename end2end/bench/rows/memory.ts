/** The page's JavaScript heap and WebAssembly memory, together. */

import { scaled } from "../options.ts";
import { borrow, firmWith, installed, install, openList, signIn } from "../ours/firm.ts";
import { keystrokes, tickChecklists } from "../ours/screens.ts";
import { profiled } from "../profiler.ts";
import { UNLIMITED } from "../profiles.ts";
import { record } from "../report.ts";
import { type Visit, visit } from "../scene.ts";
import { shows } from "../stopwatch.ts";
import { JOBS, mark } from "../workload.ts";

const MOST_MB = 60;
/** What counts as flat. The ticks themselves have to be held somewhere. */
const MOST_GROWTH_MB = MOST_MB / 20;
const TICKS_PER_JOB = 5;
/** Few enough for one wait, on a busy machine too. */
const STRETCH_JOBS = 50;
/** After the first of these, every cache and buffer has been made. */
const [WARM_JOBS, TICKED_JOBS] = [scaled(250 / TICKS_PER_JOB), scaled(5_000 / TICKS_PER_JOB)];

async function heapMb({ session, tab }: Visit): Promise<number> {
  await tab.requestGC();
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const expression = "WebAssembly.Memory.prototype";
  const { result: prototype } = await session.send("Runtime.evaluate", { expression });
  const prototypeObjectId = prototype.objectId ?? "";
  const { objects } = await session.send("Runtime.queryObjects", { prototypeObjectId });
  const { result } = await session.send("Runtime.callFunctionOn", {
    objectId: objects.objectId,
    functionDeclaration: "function () { return this.reduce((n, m) => n + m.buffer.byteLength, 0) }",
  });
  if (!result.value) throw new Error("The page has no WebAssembly memory");
  return (usedSize + Number(result.value)) / 1e6;
}

export async function measureMemory(): Promise<void> {
  const [firm, scene] = [await firmWith(JOBS), await installed(JOBS)];
  await using _ = await borrow(firm);
  await using at = await visit(scene, UNLIMITED);
  at.wire.connect();
  await install(at);
  await signIn(at);
  record("Memory with 10,000 jobs, after the first sync, MB", await heapMb(at), {
    target: MOST_MB,
  });

  await keystrokes(await openList(at, JOBS), "Search jobs", ["hoist"]);
  const name = "Memory with 10,000 jobs, after a start and a search, MB";
  record(name, await heapMb(at), { target: MOST_MB });

  const jobs = firm.ids.map((id, n): [string, string] => [id, mark(n)]);
  const heapAfter = async (count: number): Promise<number> => {
    let ticks = 0;
    for (const some = jobs.splice(0, count); some.length > 0;) {
      ticks += await tickChecklists(at.tab, some.splice(0, STRETCH_JOBS));
    }
    if (ticks !== count * TICKS_PER_JOB) throw new Error(`${count} jobs took ${ticks} ticks`);
    await shows(at, ".banner", "Up to date");
    return heapMb(at);
  };
  const warmMb = await heapAfter(WARM_JOBS);
  const endMb = await profiled(at, "memory", UNLIMITED, () => heapAfter(TICKED_JOBS));
  record("Memory's growth over 5,000 actions, MB", endMb - warmMb, { target: MOST_GROWTH_MB });
}
