/** The app in a tab that WebDriver drives, as its user sees it. */

import { expect } from "@playwright/test";
import { By, error, Origin, type WebDriver, type WebElement } from "selenium-webdriver";
import { DEMO_PASSWORD } from "../api.ts";
import { aim, hasMissed } from "./aim.ts";
import { BANNER, button, field, picker, row, section, TITLE } from "./places.ts";

const TIMEOUT_MS = 30_000;
const SCREENSHOT_TIMEOUT_MS = 5_000;
const POLL_MS = 100;
const NOT_LANDED = [error.StaleElementReferenceError, error.ElementClickInterceptedError];

export class Tab {
  readonly driver: WebDriver;

  constructor(driver: WebDriver) {
    this.driver = driver;
  }

  /** The text of every match, as it is drawn. */
  texts(xpath: string): Promise<string[]> {
    return this.driver.executeScript((xpath: string) => {
      const found = document.evaluate(
        xpath,
        document,
        null,
        XPathResult.ORDERED_NODE_SNAPSHOT_TYPE,
      );
      const text = (at: number): string => (found.snapshotItem(at) as HTMLElement).innerText;
      return Array.from({ length: found.snapshotLength }, (_, at) => text(at));
    }, xpath);
  }

  /** Waits until a match contains `text`. */
  async shows(xpath: string, text: string): Promise<void> {
    // A script fails if the page is replaced under it.
    const read = (): Promise<unknown[]> => this.texts(xpath).catch((why: unknown) => [why]);
    await expect
      .poll(read, { timeout: TIMEOUT_MS, intervals: [POLL_MS], message: xpath })
      .toContainEqual(expect.stringContaining(text));
  }

  /** Waits until a function that runs in the page gives true. */
  async until(holds: () => boolean): Promise<void> {
    const isTrue = (): Promise<boolean> => this.driver.executeScript(holds);
    await this.driver.wait(isTrue, TIMEOUT_MS, String(holds), POLL_MS);
  }

  async click(xpath: string): Promise<void> {
    await this.#use(xpath, async (element) => {
      await this.#centre(element);
      await this.driver.executeScript(aim, element);
      await element.click();
      // The script fails only if the click has led to another page.
      const isMiss = await this.driver.executeScript<boolean>(hasMissed).catch(() => false);
      if (isMiss) throw new error.ElementClickInterceptedError();
    });
  }

  async type(label: string, text: string): Promise<void> {
    await this.#use(field(label), (element) => element.sendKeys(text));
  }

  async pick(label: string, file: string): Promise<void> {
    await this.#use(picker(label), (element) => element.sendKeys(file));
  }

  /** Drags the mouse in a zigzag from the middle of an element. */
  async scrawl(xpath: string): Promise<void> {
    await this.#use(xpath, async (element) => {
      await this.#centre(element);
      const actions = this.driver.actions({ async: true });
      actions.move({ origin: element, duration: 0 }).press();
      for (const y of [30, -60, 60, -60, 30]) {
        actions.move({ origin: Origin.POINTER, x: 20, y, duration: 0 });
      }
      await actions.release().perform();
    });
  }

  async signIn(email: string): Promise<void> {
    await this.type("Email", email);
    await this.type("Password", DEMO_PASSWORD);
    await this.click(button("Sign in"));
    await this.shows(BANNER, "Up to date");
    await this.until(() => navigator.serviceWorker.controller?.state === "activated");
  }

  async go(name: string): Promise<void> {
    await this.click(section(name));
  }

  async openJob(title: string): Promise<void> {
    await this.go("Jobs");
    await this.click(row(title));
    await this.shows(TITLE, title);
  }

  /** Tells the page that it has a network, so it ends any back-off. */
  async comeOnline(): Promise<void> {
    await this.driver.executeScript(() => dispatchEvent(new Event("online")));
  }

  /** A PNG file. */
  async screenshot(): Promise<Buffer> {
    const take = async (): Promise<string> => {
      // WebKitGTK waits for the next frame, and a page at rest draws none.
      await this.driver.executeScript(() => void document.body.animate({ opacity: 0.999 }, 1_000));
      return this.driver.takeScreenshot();
    };
    return Buffer.from(await this.driver.wait(take(), SCREENSHOT_TIMEOUT_MS), "base64");
  }

  /** WebDriver scrolls only to the edge, where the header or the tab bar would take the click. */
  async #centre(element: WebElement): Promise<void> {
    const centre = (it: Element): void => it.scrollIntoView({ block: "center" });
    await this.driver.executeScript(centre, element);
  }

  /** Waits for the element, and finds it afresh if the page redraws or moves it before the action lands. */
  async #use(xpath: string, action: (element: WebElement) => Promise<void>): Promise<void> {
    const attempt = async (): Promise<boolean> => {
      const [element] = await this.driver.findElements(By.xpath(xpath));
      if (!element) return false;
      try {
        await action(element);
        return true;
      } catch (thrown) {
        if (NOT_LANDED.some((kind) => thrown instanceof kind)) return false;
        throw thrown;
      }
    };
    await this.driver.wait(attempt, TIMEOUT_MS, `Nothing matches ${xpath}`, POLL_MS);
  }
}
