/** Today's build opens what each version of the formats stored. See `docs/formats.md`. */

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { Caller } from "../support/api.ts";
import { App } from "../support/app.ts";
import { noSignal } from "../support/faults.ts";
import { expect, test } from "../support/fixtures.ts";
import { inCheckout } from "../support/paths.ts";
import { storedPhotos } from "../support/photos.ts";
import { Records } from "../support/records.ts";
import { layout, loadDevice, withoutIds } from "../support/samples/device.ts";
import { loadServer, readPhotos } from "../support/samples/server.ts";
import { makeSample } from "../support/samples/story.ts";

test.use({ demo: false });

/** Versions only rise, so the last is today's. */
const samples = readdirSync(inCheckout("fixtures/samples"))
  .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
  .map((name) => inCheckout(`fixtures/samples/${name}`));

const read = (sample, name) => JSON.parse(readFileSync(path.join(sample, name), "utf8"));

function expectDeliveredOnce(records, facts) {
  const rows = records.audit(facts.engineer);
  expect(rows.map((row) => row.intent_id).sort()).toEqual(facts.waiting.toSorted());
  expect(rows.filter((row) => row.rejection)).toEqual([]);
  expect(records.notes(facts.job)).toEqual([facts.sentNote, facts.waitingNote]);
  expect(storedPhotos(records, facts.job)).toHaveLength(2);
  expect(records.events(facts.job, "signature")).toHaveLength(1);
}

for (const sample of samples) {
  test.describe(path.basename(sample), () => {
    const facts = read(sample, "facts.json");
    test.beforeEach(({ server }) => loadServer(server, sample));

    test("the server serves its data, and takes in the file of unsent work", async ({ server }) => {
      const office = await Caller.signIn(server, facts.admin, facts.password);
      const get = async (address) => {
        const response = await office.get(`/api/v1/${address}`);
        expect(response.status, address).toBe(200);
        return response;
      };
      for (const { id, title } of facts.jobs) {
        expect(await (await get(`jobs/${id}`)).json()).toMatchObject({ details: { title } });
        expect(await (await get(`jobs/${id}/audit`)).text()).toContain(title);
      }
      for (const { id, properties } of facts.records) {
        const record = await (await get(`records/${id}`)).json();
        expect(record.properties).toEqual(JSON.parse(properties));
      }
      for (const [file, bytes] of await readPhotos(sample)) {
        const [, job, digest] = file.split(path.sep);
        const image = await get(`jobs/${job}/images/${digest}`);
        expect(Buffer.from(await image.arrayBuffer())).toEqual(bytes);
      }
      expect(await (await get("rejections")).text()).toContain("reassigned");
      expect(await server.command("token", "list")).toContain(facts.admin);

      const records = new Records(server);
      const outcome = await server.command("import-unsent", path.join(sample, "unsent.json"));
      expect(outcome).toContain(`${facts.waiting.length} applied, 0 already there, 1 rejected`);
      expectDeliveredOnce(records, facts);
    });

    test("the phone shows its work with no signal, then delivers it", async ({
      server,
      newDevice,
    }) => {
      const [phone, records] = [await newDevice(), new Records(server)];
      const app = await App.open(phone, "/icon.svg");
      await loadDevice(app.tab, read(sample, "device.json"));
      const outage = phone.link.intercept(/^\/api\//, noSignal);
      await app.tab.goto(`/jobs/${facts.job}`);

      await expect(app.title).toHaveText(facts.title);
      for (const note of [facts.sentNote, facts.waitingNote]) {
        await expect(app.timeline.filter({ hasText: note })).toHaveCount(1);
      }
      await expect(app.total(facts.part)).toHaveText("2");
      await expect(app.field("Note")).toHaveValue(facts.draft);
      await expect(app.visit.section(/^Site/)).toContainText("Sample House");
      await app.visit.photos.last().scrollIntoViewIfNeeded();
      const areDrawn = (images) => images.map((image) => image.naturalWidth > 0);
      const thumbnails = app.visit.photos.locator("img");
      await expect.poll(() => thumbnails.evaluateAll(areDrawn)).toEqual([true, true]);
      await app.go("Sync");
      await expect(app.attention).toContainText([facts.rejectedTitle]);

      // A sample has no cookie, as a phone would not after so long.
      outage.remove();
      await app.comeOnline();
      await expect(app.banner).toContainText("Sign in to continue");
      await app.banner.getByRole("link").click();
      await app.signIn(facts.engineer, facts.password);
      await expect.poll(() => app.storage.read("outbox")).toEqual([]);
      // The sample was made by another build, so this one is on trial until it next starts.
      await app.untilCached();
      await app.tab.reload();
      await app.storage.untilLogIsClear();
      expectDeliveredOnce(records, facts);
      expect(await app.storage.read("attention")).toHaveLength(1);
    });
  });
}

test("the app and the server lay out their stores as the latest sample has them", async ({
  server,
  newDevice,
}) => {
  const made = await makeSample(server, await newDevice());
  const [latest, device] = [samples.at(-1), JSON.parse(made.get("device.json"))];
  expect(layout(device)).toEqual(layout(read(latest, "device.json")));
  const names = async (folder) => [...(await readPhotos(folder)).keys()].map(withoutIds);
  expect(await names(server.folder)).toEqual(await names(latest));
  const fields = Object.keys(JSON.parse(made.get("unsent.json")));
  expect(fields).toEqual(Object.keys(read(latest, "unsent.json")));
});
