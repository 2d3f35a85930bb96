// A fault that silently did nothing would let every test that uses it pass.

import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { Device } from "../support/device.ts";
import { SYNC_PATH } from "../support/exchange.ts";
import { alterReply, answer, dropReply, forwardTwice, holdReply } from "../support/faults.ts";
import { expect, test } from "../support/fixtures.ts";
import { freeze, thaw } from "../support/freeze.ts";

const WELCOME = "/api/welcome";

/** A page at the app's origin that does nothing by itself. */
function openBlankTab(device: Device, body = "", headers = {}): Promise<Page> {
  device.link.interceptOnce(
    "/blank",
    answer({ headers: { "content-type": "text/html", ...headers }, body }),
  );
  return device.openTab("/blank");
}

function get(tab: Page, path: string, timeoutMs = 10_000): Promise<string> {
  return tab.evaluate(
    ({ path, timeoutMs }) =>
      fetch(path, { signal: AbortSignal.timeout(timeoutMs) }).then(
        (response) => response.text(),
        (error: Error) => error.name,
      ),
    { path, timeoutMs },
  );
}

test("a cut link, a hung link and a dead server each fail until they are back", async ({
  newDevice,
  server,
}) => {
  const device = await newDevice();
  const tab = await openBlankTab(device);
  device.link.cut();
  expect(await get(tab, WELCOME)).toBe("TypeError");
  device.link.hang();
  expect(await get(tab, WELCOME, 500)).toBe("TimeoutError");
  device.link.restore();
  await server.kill();
  expect(await get(tab, WELCOME)).toBe("TypeError");
  await server.start();
  await server.restart();
  expect(await get(tab, WELCOME)).toContain("engineer@example.com");
  expect(
    server.sql("SELECT 1 AS found FROM users WHERE email = ?", "engineer@example.com"),
  ).toEqual([{ found: 1 }]);
});

test("a dropped reply is an error that the browser does not retry by itself", async ({
  newDevice,
}) => {
  const device = await newDevice();
  const tab = await openBlankTab(device);
  device.link.interceptOnce(WELCOME, dropReply);
  expect(await get(tab, WELCOME)).toBe("TypeError");
  expect(device.link.paths.filter((path) => path === WELCOME)).toHaveLength(1);
});

test("a reply can be delayed, held, altered or asked for twice", async ({ newDevice }) => {
  const device = await newDevice();
  const tab = await openBlankTab(device);

  const hold = holdReply();
  device.link.interceptOnce(WELCOME, hold);
  const held = get(tab, WELCOME);
  await hold.reached;
  device.link.interceptOnce(
    WELCOME,
    alterReply((reply) => ({ ...reply, body: reply.body.subarray(0, 1) })),
  );
  expect(await Promise.race([held, get(tab, `${WELCOME}?other`).then(() => "still held")])).toBe(
    "still held",
  );
  hold.release();
  expect(await held).toContain("demo_accounts");
  expect(await get(tab, WELCOME)).toBe("{");

  let forwarded = 0;
  device.link.interceptOnce(WELCOME, (request, forward) =>
    forwardTwice(request, () => (forwarded++, forward())),
  );
  device.link.latencyMs = 400;
  const startMs = performance.now();
  expect(await get(tab, WELCOME)).toContain("demo_accounts");
  expect(performance.now() - startMs).toBeGreaterThan(390);
  expect(forwarded).toBe(2);
});

test("a compressed sync request is recorded with its answer", async ({ newDevice }) => {
  const { link } = await newDevice();
  link.interceptOnce(SYNC_PATH, answer({ body: '{"receipts":[]}' }));
  await fetch(link.origin + SYNC_PATH, {
    method: "POST",
    headers: { "content-encoding": "gzip" },
    body: gzipSync('{"intents":[{"counter":1}]}'),
  });
  expect(link.exchanges).toMatchObject([
    { request: { intents: [{ counter: 1 }] }, status: 200, reply: { receipts: [] } },
  ]);
});

test("a frozen tab runs no timer until it is thawed", async ({ newDevice }) => {
  const device = await newDevice();
  const [frozen, live] = [await openBlankTab(device), await openBlankTab(device)];
  await frozen.evaluate(() => {
    document.addEventListener("freeze", () => setTimeout(() => localStorage.setItem("ran", "yes")));
  });
  const ran = () => live.evaluate(() => localStorage.getItem("ran"));
  await freeze(frozen);
  device.link.latencyMs = 1_500;
  await get(live, WELCOME);
  expect(await ran()).toBeNull();
  await thaw(frozen);
  await expect.poll(ran).toBe("yes");
  expect(await frozen.evaluate(() => document.visibilityState)).toBe("visible");
});

test("a page error or a policy violation fails the test unless it is expected", async ({
  server,
}) => {
  const device = await Device.create(server);
  device.expectError(/foreseen/);
  await openBlankTab(
    device,
    "<script>throw Error('foreseen')</script><script>throw Error('surprise')</script>",
  );
  await openBlankTab(device, "<script>0</script>", {
    "content-security-policy": "script-src 'none'",
  });
  const failure = await device.dispose().then(() => "", String);
  expect(failure).toContain("surprise");
  expect(failure).toContain("Content Security Policy");
  expect(failure).not.toContain("foreseen");
});
