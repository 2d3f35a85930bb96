/** Suspends a tab, as a browser does to one in the background. It keeps its locks. */

import type { CDPSession, Page } from "@playwright/test";

type Session = Pick<CDPSession, "send">;

/** Not public, so check it when upgrading Playwright. `tests/harness.spec.ts` does. */
interface PageInternals {
  _connection: { toImpl(page: Page): { delegate: { _mainFrameSession: { _client: Session } } } };
}

/** Hides and freezes the tab, and resolves once the page has seen its `freeze` event. */
export async function freeze(tab: Page): Promise<void> {
  const watcher = await tab.evaluateHandle(() => ({
    frozen: new Promise((resolve) => document.addEventListener("freeze", () => resolve(true))),
  }));
  const session = playwrightSession(tab);
  await session.send("Emulation.setFocusEmulationEnabled", { enabled: false });
  await session.send("Page.setWebLifecycleState", { state: "frozen" });
  await watcher.evaluate(({ frozen }) => frozen);
}

/** Lets a frozen tab run again, and makes it visible. */
export async function thaw(tab: Page): Promise<void> {
  const session = playwrightSession(tab);
  await session.send("Page.setWebLifecycleState", { state: "active" });
  await session.send("Emulation.setFocusEmulationEnabled", { enabled: true });
}

/**
 * Playwright emulates focus in every tab, which keeps it visible, and Chromium reports success
 * but does not freeze a visible tab. Only the session that began the emulation can end it.
 */
export function playwrightSession(tab: Page): Session {
  return (tab as unknown as PageInternals)._connection.toImpl(tab).delegate._mainFrameSession
    ._client;
}
