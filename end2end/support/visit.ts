/** What an engineer records on a job's page, and the report that it makes. */

import { expect, type Locator } from "@playwright/test";
import type { App } from "./app.ts";
import type { Upload } from "./photos.ts";

/** A looping scrawl, in fractions of the pad. */
const SCRAWL = Array.from({ length: 14 }, (_, n): [number, number] => [
  0.15 + n * 0.05 - 0.07 * Math.sin(n * 1.3),
  0.5 + (0.3 - n * 0.012) * Math.cos(n * 1.3),
]);

export class Visit {
  readonly #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  get photos(): Locator {
    return this.#app.items("Photos");
  }

  get blocks(): Locator {
    return this.#app.items("Time");
  }

  get visits(): Locator {
    return this.#app.items("Visits");
  }

  get report(): Locator {
    return this.#app.tab.getByRole("document", { name: "Report" });
  }

  /** The section under a second-level heading, on a job's page or in its report. */
  section(title: string | RegExp): Locator {
    const { tab } = this.#app;
    const has = tab.getByRole("heading", { level: 2, name: title, exact: true });
    return tab.locator("section", { has });
  }

  /** A checklist's line. */
  item(label: string): Locator {
    return this.#app.tab.locator(".checklist > li", { hasText: label });
  }

  /** Types an answer and leaves its box. */
  async type(label: string, text: string): Promise<void> {
    const box = this.item(label).getByRole("textbox");
    await box.fill(text);
    await box.blur();
  }

  /** The same, and waits until it is stored. */
  async enter(label: string, text: string): Promise<void> {
    await this.type(label, text);
    await expect(this.item(label).getByRole("button", { name: "Save" })).toHaveCount(0);
  }

  async choose(label: string, option: string): Promise<void> {
    const button = this.item(label).getByRole("button", { name: option, exact: true });
    await button.click();
    await expect(button).toHaveAttribute("aria-pressed", "true");
  }

  /** Presses a status button, and waits for the status. */
  async step(button: string, status: string): Promise<void> {
    await this.#app.button(button).click();
    await expect(this.#app.jobHeader).toContainText(status);
  }

  pick(files: Upload[]): Promise<void> {
    return this.#app.field("Add photo").setInputFiles(files);
  }

  async addPhotos(files: Upload[]): Promise<void> {
    const before = await this.photos.count();
    await this.pick(files);
    await expect(this.photos).toHaveCount(before + files.length, { timeout: 30_000 });
  }

  async openReport(): Promise<void> {
    await this.#app.tab.getByRole("link", { name: "Report and signatures" }).click();
    await expect(this.report).toBeVisible();
  }

  async closeReport(): Promise<void> {
    await this.#app.tab.getByRole("link", { name: "Back to the job" }).click();
    await expect(this.#app.button("Add note")).toBeVisible();
  }

  /** Draws on the open pad, by mouse or by finger. */
  async draw(byFinger = false): Promise<void> {
    const { tab } = this.#app;
    const pad = tab.getByRole("img", { name: "Sign here" });
    await pad.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const box = await pad.boundingBox();
    if (!box) throw new Error("The pad is not shown");
    const points = SCRAWL.map(([x, y]) => ({
      x: box.x + x * box.width,
      y: box.y + y * box.height,
    }));
    const touch = byFinger ? await tab.context().newCDPSession(tab) : undefined;
    for (const [at, point] of points.entries()) {
      const type = at === 0 ? "touchStart" : "touchMove";
      if (touch) await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [point] });
      else await tab.mouse.move(point.x, point.y);
      if (!touch && at === 0) await tab.mouse.down();
    }
    if (touch) await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    else await tab.mouse.up();
  }

  /** On the report's page. The engineer's name is there already. */
  async sign(signer: "Customer" | "Engineer", name?: string): Promise<void> {
    await this.#app.button(`${signer} signs`).click();
    if (name) await this.#app.field("Name").fill(name);
    await this.draw(signer === "Customer");
    await this.#app.button("Save signature").click();
    await expect(this.#app.button(`${signer} signs`)).toBeVisible();
  }
}
