import { ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { expect, test } from "../support/day.ts";
import { carriesIntents } from "../support/exchange.ts";
import { holdReply } from "../support/faults.ts";

test.use({ chromium: "whole" });

/** Leaves a part waiting with no network, and closes the app. */
async function leaveWork(phone, app) {
  await phone.context.setOffline(true);
  await app.addPart("Valve", "2");
  const tags = () =>
    app.tab.evaluate(async () => (await navigator.serviceWorker.ready).sync.getTags());
  await expect.poll(tags).toEqual(["outbox"]);
  await app.tab.close();
}

test("work is delivered once signal returns, with the app closed", async ({
  app,
  phone,
  records,
}) => {
  await leaveWork(phone, app);
  await phone.context.setOffline(false);
  await expect.poll(() => records.audit(ENGINEER)).toHaveLength(1);
  await expect.poll(() => phone.link.exchanges.at(-1).reply?.receipts).toHaveLength(1);

  phone.link.cut();
  const { storage } = await App.open(phone, "/icon.svg");
  await expect.poll(() => storage.read("outbox")).toEqual([]);
  expect(Object.fromEntries(await storage.read("meta")).head).toContain("service worker");
});

test("an app opened during that delivery takes the same lock, and nothing is doubled", async ({
  app,
  phone,
  job,
  records,
}) => {
  await leaveWork(phone, app);
  const held = holdReply();
  phone.link.interceptOnce(carriesIntents, held);
  await phone.context.setOffline(false);
  await held.reached;

  app = await App.open(phone, "/icon.svg");
  const locks = await app.tab.evaluate(() => navigator.locks.query());
  expect(locks.held.map(({ name }) => name)).toEqual([`${(await app.storage.user()).name}-drain`]);
  await app.tab.goto(`/jobs/${job.id}`);
  await app.untilUpToDate();
  held.release();
  await app.button("One more Valve").click();
  await expect.poll(() => records.audit(ENGINEER)).toHaveLength(2);
  await app.untilUpToDate();
  await expect(app.total("Valve")).toHaveText("3");
});
