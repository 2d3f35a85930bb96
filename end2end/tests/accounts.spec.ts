import { ENGINEER, SECOND_ENGINEER } from "../support/api.ts";
import { App } from "../support/app.ts";
import { expect, test } from "../support/day.ts";

test("the demo's accounts are on the sign-in page, and a wrong password is named", async ({
  phone,
}) => {
  const app = await App.open(phone);
  await app.signIn(ENGINEER, "wrong");
  await expect(app.alerts).toHaveText("Wrong email or password.");
  await app.button(/^dispatcher@example.com/).click();
  await app.button("Sign in").click();
  await expect(app.field("Whose jobs")).toBeVisible();
});

test("signing in asks for persistent storage", async ({ phone }) => {
  const app = await App.open(phone);
  await app.tab.evaluate(() => (navigator.storage.persist = async () => true));
  await app.signIn(ENGINEER);
  await app.go("Sync");
  await expect(app.tab.getByText("The browser has agreed to keep")).toBeVisible();
});

test("an engineer is sent no job of another's", async ({ app, phone, records }) => {
  const [theirs] = records.openJobs(SECOND_ENGINEER);
  await app.tab.goto(`/jobs/${theirs.id}`);
  await expect(app.title).toHaveText("This job is not on this device");
  expect(JSON.stringify(phone.link.exchanges)).not.toContain(theirs.id);
});

test.describe("a first start", () => {
  test.use({ demo: false });

  test("prints a link that creates the admin, once", async ({ server, phone, newDevice }) => {
    await expect.poll(() => server.output).toContain("/setup#");
    const link = /\/setup#\S+/.exec(server.output)[0];
    const setUp = async (device) => {
      const app = await App.open(device, link);
      await app.field("Firm").fill("Example Services");
      await app.field("Your name").fill("First Admin");
      await app.field("Email").fill("admin@example.com");
      await app.field("Password").fill("a long enough password");
      await app.button("Create admin").click();
      return app;
    };
    const admin = await setUp(phone);
    await expect(admin.tab.getByText("Nothing for today")).toBeVisible();
    await admin.createJob({ Title: "The very first" }, "First Admin");
    await admin.untilUpToDate();

    await expect((await setUp(await newDevice())).alerts).toContainText("This link has been used");
  });
});
