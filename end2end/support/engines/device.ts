/** A phone or a desktop with one tab of another engine, its profile on disk, behind its own link. */

import { glob, readFile } from "node:fs/promises";
import path from "node:path";
import { expect } from "@playwright/test";
import { SCREENS } from "../device.ts";
import { Link } from "../link.ts";
import { removeFolder, temporaryFolder } from "../paths.ts";
import type { Engine } from "./engine.ts";
import { Processes } from "./processes.ts";
import { Tab } from "./tab.ts";

export type Screen = keyof typeof SCREENS;

export class DrivenDevice {
  readonly link: Link;
  readonly #engine: Engine;
  readonly #profile: string;
  readonly #processes = new Processes();
  #tab: Tab | undefined;

  private constructor(engine: Engine, link: Link, profile: string) {
    this.#engine = engine;
    this.link = link;
    this.#profile = profile;
  }

  static async create(engine: Engine, server: { port: number }): Promise<DrivenDevice> {
    return new DrivenDevice(engine, await Link.open(server.port), await temporaryFolder("profile"));
  }

  /** A new one after each launch. */
  get tab(): Tab | undefined {
    return this.#tab;
  }

  /** What the browser and its driver have printed, across launches. */
  get log(): string {
    return this.#processes.output;
  }

  /** Uncaught errors in pages, across launches. */
  get errors(): string[] {
    return this.log.match(this.#engine.errorLine) ?? [];
  }

  /** Starts the browser and opens the app. */
  async launch(screen: Screen): Promise<Tab> {
    if (this.#tab) throw new Error("The browser is already running");
    const size = SCREENS[screen].viewport;
    this.#tab = new Tab(await this.#engine.launch(this.#processes, this.#profile, size));
    await this.#tab.driver.get(this.link.origin);
    return this.#tab;
  }

  /** Waits until a kill could not lose the service worker, which browsers save a little late. */
  async untilInstalled(): Promise<void> {
    const isSaved = async (): Promise<boolean> => {
      for await (const file of glob(path.join(this.#profile, this.#engine.workerFiles))) {
        if ((await readFile(file)).includes(`${this.link.origin}/sw.js`)) return true;
      }
      return false;
    };
    await expect.poll(isSaved, { intervals: [50] }).toBe(true);
  }

  /** SIGKILLs the browser, its children and its driver. */
  async kill(): Promise<void> {
    this.#tab = undefined;
    await this.#processes.end();
  }

  async dispose(): Promise<void> {
    await this.kill();
    await this.link.close();
    await removeFolder(this.#profile);
  }
}
