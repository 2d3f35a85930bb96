/** The dispatcher's board, as its user sees it. */

import { expect, type Locator } from "@playwright/test";
import type { App } from "./app.ts";

export class Board {
  readonly #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  static async open(app: App): Promise<Board> {
    await app.go("Board");
    await expect(app.title).toHaveText("Board");
    return new Board(app);
  }

  get columns(): Locator {
    return this.#app.items("Columns");
  }

  /** Where the card that is being moved would go. */
  get status(): Locator {
    return this.#app.tab.getByRole("main").getByRole("status");
  }

  /** `list` is an engineer's name, or the title of a list. */
  cards(list: string): Locator {
    return this.#app.items(list);
  }

  card(list: string, title: string): Locator {
    return this.cards(list).filter({ hasText: title });
  }

  moveButton(list: string, title: string): Locator {
    return this.card(list, title).getByRole("button");
  }

  /** Drags a card onto an engineer's line, under the start of a column or else straight down. */
  async drag(card: Locator, engineer: string, column?: string): Promise<void> {
    const line = this.#app.tab.getByRole("list", { name: engineer, exact: true });
    const under = column ? this.columns.filter({ hasText: column }) : card;
    const [from, to] = [await under.boundingBox(), await line.boundingBox()];
    if (!from || !to) throw new Error("The card or the line is not drawn");
    await card.dragTo(line, {
      sourcePosition: { x: 3, y: 12 },
      targetPosition: { x: from.x + 3 - to.x, y: 12 },
    });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.#app.tab.keyboard.press(key);
  }
}
