/** The office's screens beyond the board. */

import { expect } from "@playwright/test";
import { DISPATCHER } from "./api.ts";
import type { App } from "./app.ts";
import type { Server } from "./server.ts";

/** The demo has no admin of its own. */
export async function promoteDispatcher(server: Server): Promise<void> {
  await server.command("user", "set-role", "--email", DISPATCHER, "--role", "admin");
}

export async function openScreen(desk: App, name: string): Promise<void> {
  await desk.go("Board");
  const links = desk.tab.getByRole("navigation", { name: "Office" });
  await links.getByRole("link", { name, exact: true }).click();
  await expect(desk.title).toHaveText(name);
}
