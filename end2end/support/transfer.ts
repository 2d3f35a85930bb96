/** The office's import and export screens. */

import { readFile } from "node:fs/promises";
import { expect, type Locator } from "@playwright/test";
import type { App } from "./app.ts";

export class Transfer {
  readonly #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  get status(): Locator {
    return this.#app.tab.getByRole("main").getByRole("status");
  }

  get importButton(): Locator {
    return this.#app.button(/^Import \d+ jobs?$/);
  }

  async open(screen: "import" | "export"): Promise<void> {
    await this.#app.tab.goto(new URL(`/office/${screen}`, this.#app.tab.url()).href);
    await expect(this.#app.title).toHaveText(screen === "import" ? "Import jobs" : "Export");
  }

  async choose(csv: string | Buffer): Promise<void> {
    const file = { name: "jobs.csv", mimeType: "text/csv", buffer: Buffer.from(csv) };
    await this.#app.field("Choose a file").setInputFiles(file);
  }

  /** Resolves once every row is in the outbox, to the sentence that says so. */
  async import(csv: string): Promise<string> {
    await this.choose(csv);
    await this.importButton.click();
    return this.status.getByRole("strong").innerText();
  }

  /** Resolves to the text of the file that the button saves. */
  async download(button: string): Promise<string> {
    const [file] = await Promise.all([
      this.#app.tab.waitForEvent("download"),
      this.#app.button(button).click(),
    ]);
    return readFile(await file.path(), "utf8");
  }
}
