/** A phone or a desktop: one Chromium, with its profile on disk, behind its own link. */

import { cp } from "node:fs/promises";
import { type BrowserContext, type CDPSession, chromium, type Page } from "@playwright/test";
import { type Build, launchOptions } from "./chromium.ts";
import { Link } from "./link.ts";
import { removeFolder, temporaryFolder } from "./paths.ts";

export const SCREENS = {
  phone: { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
  desktop: { viewport: { width: 1440, height: 900 } },
};

type ContextOptions = NonNullable<Parameters<typeof chromium.launchPersistentContext>[1]>;

export interface DeviceOptions {
  /** A phone by default. */
  screen?: keyof typeof SCREENS;
  /** The whole browser by default. */
  chromium?: Build;
  /** A folder that `quitAndCopy` filled, for the profile to start as. */
  from?: string | undefined;
  /** Anything else for Playwright, such as a time zone or a colour scheme. */
  context?: ContextOptions;
}

interface Process {
  id: number;
  type: string;
}

export class Device {
  readonly link: Link;
  readonly #profile: string;
  readonly #options: DeviceOptions;
  readonly #errors: string[] = [];
  readonly #expectedErrors: RegExp[] = [];
  #quota: CDPSession | undefined;
  #running: { context: BrowserContext; processId: number } | undefined;

  private constructor(link: Link, profile: string, options: DeviceOptions) {
    this.link = link;
    this.#profile = profile;
    this.#options = options;
  }

  static async create(server: { port: number }, options: DeviceOptions = {}): Promise<Device> {
    const device = new Device(
      await Link.open(server.port),
      await temporaryFolder("profile"),
      options,
    );
    try {
      if (options.from) await cp(options.from, device.#profile, { recursive: true });
      await device.launch();
    } catch (error) {
      await device.dispose();
      throw error;
    }
    return device;
  }

  /** A new one after each launch. */
  get context(): BrowserContext {
    if (!this.#running) throw new Error("The browser is not running");
    return this.#running.context;
  }

  /** The tabs that have been opened since the last launch, and not closed. */
  get tabs(): Page[] {
    return this.#running?.context.pages().filter((tab) => tab.url() !== "about:blank") ?? [];
  }

  async openTab(path = "/"): Promise<Page> {
    const tab = await this.context.newPage();
    await tab.goto(path);
    return tab;
  }

  /** Starts the browser again after `quit` or `kill`, on the same profile and with no tabs. */
  async launch(): Promise<void> {
    if (this.#running) throw new Error("The browser is already running");
    // An ordinary context would keep IndexedDB in memory.
    const context = await chromium.launchPersistentContext(this.#profile, {
      ...launchOptions(this.#options.chromium),
      ...SCREENS[this.#options.screen ?? "phone"],
      baseURL: this.link.origin,
      locale: "en-GB",
      ...this.#options.context,
    });
    context.on("weberror", (event) =>
      this.#errors.push(event.error().stack || String(event.error())),
    );
    context.on("console", (message) => {
      if (/Content.Security.Policy/.test(message.text())) this.#errors.push(message.text());
    });
    const processId = (await processesOf(context)).find(({ type }) => type === "browser")?.id;
    if (!processId) throw new Error("Chromium did not give its process id");
    this.#running = { context, processId };
  }

  /** Exits cleanly, which is the only way to be sure that Chromium has saved its cookies. */
  async quit(): Promise<void> {
    const context = this.#running?.context;
    this.#running = undefined;
    await context?.close();
  }

  async quitAndCopy(to: string): Promise<void> {
    await this.quit();
    await cp(this.#profile, to, { recursive: true });
  }

  async restart(): Promise<void> {
    await this.quit();
    await this.launch();
  }

  /** SIGKILLs the browser and its children. The signal is sent before this first yields. */
  async kill(): Promise<void> {
    if (!this.#running) throw new Error("The browser is not running");
    const { context, processId } = this.#running;
    this.#running = undefined;
    const closed = context.waitForEvent("close");
    // Playwright makes each browser the leader of a new process group.
    process.kill(-processId, "SIGKILL");
    await closed;
  }

  /** Kills the browser, starts it again and opens a tab. */
  async revive(path = "/"): Promise<Page> {
    await this.kill();
    await this.launch();
    return this.openTab(path);
  }

  processes(): Promise<Process[]> {
    return processesOf(this.context);
  }

  /** Limits what the app may store, for as long as `tab` is open. `undefined` lifts the limit. */
  async setQuota(tab: Page, quotaSize: number | undefined): Promise<void> {
    this.#quota ??= await this.context.newCDPSession(tab);
    await this.#quota.send("Storage.overrideQuotaForOrigin", {
      origin: this.link.origin,
      quotaSize,
    });
  }

  /** Excuses matching page errors and policy violations, and requires at least one. */
  expectError(pattern: RegExp): void {
    this.#expectedErrors.push(pattern);
  }

  /** Cleans up, then throws if any page had an uncaught error or broke the security policy. */
  async dispose(): Promise<void> {
    await this.quit();
    await this.link.close();
    await removeFolder(this.#profile);
    const [errors, expected] = [this.#errors, this.#expectedErrors];
    const problems = [
      ...errors.filter((error) => !expected.some((pattern) => pattern.test(error))),
      ...expected.filter((p) => !errors.some((e) => p.test(e))).map((p) => `No error matched ${p}`),
    ];
    if (problems.length > 0) throw new Error(`In the browser:\n${problems.join("\n")}`);
  }
}

async function processesOf(context: BrowserContext): Promise<Process[]> {
  const session = await context.browser()?.newBrowserCDPSession();
  return (await session?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
}
