/** The programs that make up one run of a browser: its driver, itself and perhaps a display. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";

export class Processes {
  /** Everything that they have printed. */
  output = "";
  readonly #running = new Map<ChildProcess, NodeJS.Signals>();

  /** For a runner that ends without cleaning up. Nothing else would stop another process group. */
  readonly #abandon = (): void => void this.#running.forEach((signal, it) => send(it, signal));

  /** Resolves to the first group of `ready`, once the program has printed a match. */
  start(
    [program, ...words]: [string, ...string[]],
    { env = {}, ready, endWith = "SIGKILL" }: Options = {},
  ): Promise<string> {
    // As the leader of a new group, so that one signal reaches the browser's helpers too.
    const child = spawn(program, words, { env: { ...process.env, ...env }, detached: true });
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    let printed = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        this.output += text;
        const found = ready?.exec((printed += text))?.[1];
        if (found) resolve(found);
      });
    }
    child.on("spawn", () => {
      if (this.#running.size === 0) process.once("exit", this.#abandon);
      this.#running.set(child, endWith);
      if (!ready) resolve("");
    });
    child.on("error", (error) => reject(new Error(`${error.message}. Try scripts/setup --test.`)));
    child.on("close", (code) => {
      this.#running.delete(child);
      if (this.#running.size === 0) process.off("exit", this.#abandon);
      reject(new Error(`${program} exited with ${code}\n${this.output}`));
    });
    return promise;
  }

  /** Last first. Resolves when even their children have gone, as those hold the same pipes. */
  async end(): Promise<void> {
    for (const [child, signal] of [...this.#running].reverse()) {
      if (!this.#running.has(child)) continue;
      const closed = once(child, "close");
      send(child, signal);
      await closed;
    }
  }
}

function send({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch (error) {
    // The group may have only just ended.
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

interface Options {
  env?: Record<string, string>;
  ready?: RegExp;
  endWith?: NodeJS.Signals;
}
