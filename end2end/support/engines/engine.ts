/** What the tests need to know of a browser that is driven through WebDriver. */

import type { WebDriver } from "selenium-webdriver";
import type { Processes } from "./processes.ts";

export interface Size {
  width: number;
  height: number;
}

export interface Engine {
  /** Matches the lines in which the browser reports a page's uncaught error. */
  errorLine: RegExp;
  /** A glob for where in its profile the browser lists service workers. */
  workerFiles: string;
  /** Starts the browser with one blank tab, whose page area has that size. */
  launch(processes: Processes, profile: string, size: Size): Promise<WebDriver>;
}
