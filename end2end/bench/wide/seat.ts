/** One user at a browser, whose screens are timed inside the page until they are painted. */

import { App } from "../../support/app.ts";
import { Device } from "../../support/device.ts";
import { SYNC_PATH } from "../../support/exchange.ts";
import type { Server } from "../../support/server.ts";
import { Meter } from "../meter.ts";
import { REST_MS } from "../presses.ts";
import { stopRecording } from "../scene.ts";
import { addStopwatch, type Sight } from "../stopwatch.ts";
import { Wire } from "../wire.ts";
import type { Sent } from "./routes.ts";
import type { Manner, Timings } from "./timings.ts";

/** A path to follow, something to click or a box to type in, and what then shows. */
export type Move = [deed: string | { click: Sight } | { type: Sight }, ...shown: Sight];

/** Somewhere that costs little, to come from. */
const AWAY: Move = ["/account", "h1", "Account"];

export class Seat {
  readonly app: App;
  readonly wire: Wire;
  readonly #name: string;
  readonly #meter: Meter;
  readonly #timings: Timings;

  private constructor(name: string, app: App, wire: Wire, meter: Meter, timings: Timings) {
    [this.#name, this.app, this.wire, this.#meter, this.#timings] = [
      name,
      app,
      wire,
      meter,
      timings,
    ];
  }

  /** It lasts as long as `stack`. */
  static async take(
    stack: AsyncDisposableStack,
    server: Server,
    screen: "phone" | "desktop",
    timings: Timings,
  ): Promise<Seat> {
    const meter = stack.use(await Meter.open(server.port));
    const wire = stack.use(await Wire.open(meter.port));
    const context = { baseURL: wire.origin };
    const device = stack.adopt(await Device.create(server, { screen, context }), (it) =>
      it.dispose(),
    );
    await addStopwatch(device.context);
    const tab = await device.context.newPage();
    await stopRecording(tab);
    return new Seat(screen === "phone" ? "Phone" : "Office", new App(tab), wire, meter, timings);
  }

  /** The sync requests that the app has made. */
  get syncs(): Sent[] {
    const passages = this.#meter.passages.filter(({ path }) => path === SYNC_PATH);
    return passages.map(({ headers, sent }) => ({ headers, body: Buffer.concat(sent) }));
  }

  sample(name: string, trial: () => Promise<number>, manner?: Manner): Promise<void> {
    return this.#timings.sample(`${this.#name}: ${name}`, trial, manner);
  }

  /** Times the last of `moves`. */
  screen(name: string, ...moves: Move[]): Promise<void> {
    return this.sample(name, () => this.make(AWAY, ...moves));
  }

  /** Times a new page, from the start of navigation. */
  load(name: string, [path, ...shown]: [string, ...Sight], manner?: Manner): Promise<void> {
    const { tab } = this.app;
    const trial = async (): Promise<number> => {
      await tab.goto(path, { waitUntil: "commit" });
      return tab.evaluate(
        (shown) => window.stopwatch.seen(...shown).then(() => window.stopwatch.painted()),
        shown,
      );
    };
    return this.sample(name, trial, manner);
  }

  /** Resolves to the time of the last. */
  make(...moves: Move[]): Promise<number> {
    return this.app.tab.evaluate(
      async ([moves, restMs]) => {
        const { stopwatch } = window;
        const find = ([selector, text]: Sight): HTMLElement => {
          const all = [...document.querySelectorAll<HTMLElement>(selector)];
          const found = all.find(({ textContent }) => textContent.includes(text));
          if (!found) throw new Error(`${location.pathname} has no ${selector} with "${text}"`);
          return found;
        };
        let ms = NaN;
        for (const [at, [deed, ...shown]] of moves.entries()) {
          if (at === moves.length - 1) await new Promise((resolve) => setTimeout(resolve, restMs));
          const startMs = performance.now();
          if (typeof deed === "string") stopwatch.follow(deed);
          else if ("click" in deed) find(deed.click).click();
          else {
            const box = Object.assign(find([deed.type[0], ""]), { value: deed.type[1] });
            box.focus();
            box.dispatchEvent(new Event("input", { bubbles: true }));
          }
          await stopwatch.seen(...shown);
          ms = (await stopwatch.painted()) - startMs;
        }
        return ms;
      },
      [moves, REST_MS] as const,
    );
  }
}
