/** Text that would do harm if anything took it for code, and a watch on what becomes of it. */

import type { Page } from "@playwright/test";
import type { Device } from "./device.ts";
import type { Server } from "./server.ts";

/** Breaks out of an attribute, makes an element, and has an entity, templates and SQL. */
export const MARKUP = `'"><x-x>&lt;{{1}}\${1}%_\\;--`;

const ID_OR_HASH = /^[\da-f-]{36,64}$/;
const VARIANT = /^[a-z_]+$/;
/** The field of each key under which a stored document has text. `*` is whatever owns it. */
const FIELDS: Record<string, string> = {
  ...named("job", "title customer description reference"),
  ...named("*", "name phone email address hazards access_notes code registration"),
  ...named("asset", "make model serial location"),
  ...named("item", "label unit choice"),
  text: "note",
  notes: "past.notes",
};
/** The owner of what is under each of these keys. */
const OWNERS: Record<string, string> = { assets: "asset", form: "form", part: "part" };

function named(owner: string, keys: string): Record<string, string> {
  return Object.fromEntries(keys.split(" ").map((key) => [key, `${owner}.${key}`]));
}

export class Marks {
  /** Every field that has been given a marked text. */
  readonly fields = new Set<string>();
  /** The HTML of each element that a marked text has made. */
  readonly elements: string[] = [];

  /** It starts as a formula does, and names its field. */
  readonly spell = (field: string, text = ""): string => {
    this.fields.add(field);
    return `=${field}${MARKUP}${text}`;
  };

  /** Marks all the text in the demo, before any device has it. */
  markDemo(server: Server): void {
    server.sql("UPDATE firm SET name = ? || name", this.spell("firm"));
    server.sql("UPDATE users SET name = ? || name", this.spell("person"));
    for (const table of ["jobs", "records"]) {
      const rows = server.sql<{ id: string; document: string }>(`SELECT * FROM ${table}`);
      const marked = rows.map(({ id, document }) => {
        const unit = JSON.parse(document) as { content?: string | object };
        const { content = "job" } = unit;
        const kind = typeof content === "string" ? content : Object.keys(content).join();
        return [id, JSON.stringify(this.#mark(unit, "", kind))];
      });
      server.sql(
        `UPDATE ${table} SET document = value FROM json_each(?) WHERE key = ${table}.id`,
        JSON.stringify(Object.fromEntries(marked)),
      );
    }
  }

  /** Notices an element however briefly it is there. */
  async watch(device: Device): Promise<void> {
    await device.context.exposeFunction("sawElement", (html: string) => this.elements.push(html));
    await device.context.addInitScript(() => {
      const { sawElement } = window as unknown as { sawElement: (html: string) => void };
      new MutationObserver(() => {
        document.querySelectorAll("x-x").forEach(({ outerHTML }) => sawElement(outerHTML));
      }).observe(document, { childList: true, subtree: true });
    });
  }

  /** The fields whose marks are in `text`, character for character. */
  in(text: string): string[] {
    return [...this.fields].filter((field) => text.includes(this.spell(field))).sort();
  }

  /** The same, of what a tab shows as text or in its boxes. */
  async on(tab: Page): Promise<string[]> {
    const texts = await tab.evaluate(() => {
      const boxes = [...document.querySelectorAll<HTMLInputElement>("input, textarea")];
      const values = boxes.filter((box) => box.checkVisibility()).map(({ value }) => value);
      return [document.body.innerText, ...values];
    });
    return this.in(texts.join("\n"));
  }

  #mark(value: unknown, key: string, owner: string): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#mark(item, key, owner));
    if (value && typeof value === "object") {
      const mark = ([key, inner]: [string, unknown]): [string, unknown] => [
        key,
        this.#mark(inner, key, OWNERS[key] ?? owner),
      ];
      return Object.fromEntries(Object.entries(value).map(mark));
    }
    if (typeof value !== "string" || key === "logo" || ID_OR_HASH.test(value)) return value;
    const field = FIELDS[key];
    if (field) return this.spell(field.replace("*", owner), value);
    if (VARIANT.test(value)) return value;
    throw new Error(`"${key}" holds text, so FIELDS must name it: ${value}`);
  }
}
