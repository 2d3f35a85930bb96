/** The test build's crash points. Each asks the link for leave to go on. */

import type { Page } from "@playwright/test";
import type { Link } from "./link.ts";

const PREFIX = "/api/crash-point/";

/** The test build's own exports. */
export interface TestHooks {
  crash_points(): string[];
  store_file(blob: Blob): Promise<string>;
}

declare const wasm_bindgen: TestHooks;

export interface Stop {
  /** Resolves once the code stands at the point. */
  reached: Promise<void>;
  goOn(): void;
  panic(): void;
}

export class CrashPoints {
  readonly #stops = new Map<string, () => Promise<number>>();

  /** Make it before any interception that would catch the same requests. */
  constructor(link: Link) {
    link.intercept(new RegExp(`^${PREFIX}`), async ({ path }) => {
      const point = path.slice(PREFIX.length);
      const stop = this.#stops.get(point);
      this.#stops.delete(point);
      return { status: (await stop?.()) ?? 204, headers: {}, body: Buffer.alloc(0) };
    });
  }

  /** As the code itself lists them. */
  static list(tab: Page): Promise<string[]> {
    return tab.evaluate(() => wasm_bindgen.crash_points());
  }

  /** Holds the next tab or worker that comes to `point`. */
  stopAt(point: string): Stop {
    const [reached, answer] = [Promise.withResolvers<undefined>(), Promise.withResolvers<number>()];
    this.#stops.set(point, () => {
      reached.resolve(undefined);
      return answer.promise;
    });
    return {
      reached: reached.promise,
      goOn: () => answer.resolve(204),
      panic: () => answer.resolve(500),
    };
  }
}

/** Has the app store a file of three chunks. Resolves to its id, or `undefined` if the tab dies. */
export function storeFile(tab: Page): Promise<string | undefined> {
  const stored = tab.evaluate(() => {
    const bytes = new Uint8Array(2_500_000).map((_, at) => at % 251);
    return wasm_bindgen.store_file(new Blob([bytes]));
  });
  return stored.catch((error: unknown) => {
    if (!String(error).includes("closed")) throw error;
    return undefined;
  });
}
