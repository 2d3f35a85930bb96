/** The app in one tab, as its user sees it. */

import { expect, type Locator, type Page } from "@playwright/test";
import { DEMO_PASSWORD } from "./api.ts";
import type { Device } from "./device.ts";
import { cachedPaths } from "./pwa.ts";
import { Storage } from "./storage.ts";
import { Visit } from "./visit.ts";

export const WAITING = "Waiting to sync";
export const SYNCED = "Synced";
export const NEEDS_ATTENTION = "Needs attention";

export class App {
  readonly tab: Page;
  readonly storage: Storage;
  readonly visit = new Visit(this);

  constructor(tab: Page) {
    this.tab = tab;
    this.storage = new Storage(tab);
  }

  static async open(device: Device, path = "/"): Promise<App> {
    return new App(await device.openTab(path));
  }

  /** Signs in, and waits until the jobs are on the device and the app can start offline. */
  static async install(device: Device, email: string): Promise<App> {
    const app = await App.open(device);
    await app.signIn(email);
    await app.untilUpToDate();
    await app.untilCached();
    if (await app.tab.getByRole("link", { name: "Board", exact: true }).isVisible()) {
      await expect.poll(() => cachedPaths(app.tab)).toContain("/jobsheet-office_bg.wasm");
    }
    return app;
  }

  /** The same, then restarts the browser cleanly so that its cookie is on disk before any kill. */
  static async installDurably(device: Device, email: string): Promise<App> {
    await App.install(device, email);
    await device.restart();
    const app = await App.open(device);
    await app.untilUpToDate();
    return app;
  }

  get banner(): Locator {
    return this.tab.getByRole("banner").getByRole("status");
  }

  get alerts(): Locator {
    return this.tab.getByRole("alert");
  }

  get title(): Locator {
    return this.tab.getByRole("heading", { level: 1 });
  }

  /** On a job's page: its title, plan, status and badge. */
  get jobHeader(): Locator {
    return this.tab.getByRole("main").locator("header", { has: this.title });
  }

  get rows(): Locator {
    return this.items("Jobs").getByRole("link");
  }

  get timeline(): Locator {
    return this.items("Timeline");
  }

  get queue(): Locator {
    return this.items("Queue");
  }

  /** On `/health`. */
  get operations(): Locator {
    return this.items("Operations");
  }

  /** On `/health`: the value beside a label. */
  fact(label: string): Locator {
    return this.tab.locator(`dt:text-is("${label}") + dd`);
  }

  get updateOffer(): Locator {
    return this.tab.getByText("A new version is ready");
  }

  get version(): Locator {
    return this.tab.locator("meta[name=jobsheet-version]");
  }

  get attention(): Locator {
    return this.tab.getByRole("article");
  }

  row(title: string): Locator {
    return this.rows.filter({ hasText: title });
  }

  button(name: string | RegExp): Locator {
    return this.tab.getByRole("button", { name, exact: true });
  }

  field(label: string): Locator {
    return this.tab.getByLabel(label, { exact: true });
  }

  async signIn(email: string, password = DEMO_PASSWORD): Promise<void> {
    await this.field("Email").fill(email);
    await this.field("Password").fill(password);
    await this.button("Sign in").click();
  }

  async untilUpToDate(): Promise<void> {
    await expect(this.banner).toHaveText("Up to date", { timeout: 30_000 });
  }

  async untilCached(): Promise<void> {
    await this.tab.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
  }

  async go(section: "Jobs" | "Board" | "New job" | "Records" | "Sync" | "Account"): Promise<void> {
    await this.tab
      .getByRole("navigation")
      .getByRole("link", { name: section, exact: true })
      .click();
  }

  async openJob(title: string): Promise<void> {
    await this.go("Jobs");
    await this.row(title).click();
    await expect(this.title).toHaveText(title);
  }

  async complete(title: string): Promise<void> {
    await this.openJob(title);
    await this.button("Complete job").click();
    await expect(this.jobHeader).toContainText("Completed");
  }

  /** Resolves once the note shows as accepted. */
  async addNote(text: string): Promise<void> {
    await this.field("Note").fill(text);
    await this.button("Add note").click();
    await expect(this.timeline.first()).toContainText(text);
    await expect(this.field("Note")).toBeEmpty();
  }

  async addPart(name: string, quantity: string): Promise<void> {
    await this.field("Part").fill(name);
    await this.field("Quantity").fill(quantity);
    await this.button("Add part").click();
    await expect(this.field("Part")).toBeEmpty();
  }

  /** The total that the job's page shows for a part. */
  total(part: string): Locator {
    const line = this.tab.getByRole("listitem").filter({ has: this.button(`One more ${part}`) });
    return line.getByRole("strong");
  }

  async createJob(fields: Record<string, string>, engineer?: string): Promise<string> {
    await this.go("New job");
    for (const [label, text] of Object.entries(fields)) await this.field(label).fill(text);
    if (engineer) await this.field("Engineer").selectOption(engineer);
    await this.button("Create job").click();
    await expect(this.jobHeader).toContainText(fields.Title ?? "");
    await this.tab.waitForURL(/\/jobs\/[\da-f-]{36}$/);
    return this.tab.url().slice(-36);
  }

  async editJob(label: string, text: string): Promise<void> {
    await this.tab.getByRole("link", { name: "Edit job" }).click();
    await this.field(label).fill(text);
    await this.button("Save changes").click();
    await expect(this.button("Add note")).toBeVisible();
  }

  async assign(engineer: string): Promise<void> {
    await this.field("Engineer").selectOption(engineer);
    await this.button("Assign").click();
    await expect(this.jobHeader).toContainText(engineer);
  }

  async syncNow(): Promise<void> {
    await this.go("Sync");
    await this.button("Sync now").click();
  }

  async openHealth(): Promise<void> {
    await this.go("Sync");
    await this.tab.getByRole("link", { name: "Device health" }).click();
  }

  /** `choice` is the button to press when there is unsent work. */
  async signOut(choice?: string): Promise<void> {
    await this.go("Account");
    await this.button("Sign out").click();
    if (choice) await this.button(choice).click();
  }

  /** Tells the page that it has a network, so it ends any back-off and looks for an update. */
  async comeOnline(): Promise<void> {
    await this.tab.evaluate(() => dispatchEvent(new Event("online")));
  }

  async untilRunning(version: string): Promise<void> {
    await expect(this.version).toHaveAttribute("content", version);
    await expect(this.title).toBeVisible();
  }

  items(list: string): Locator {
    return this.tab.getByRole("list", { name: list, exact: true }).getByRole("listitem");
  }
}
