import { DEMO_PASSWORD, ENGINEER } from "../support/api.ts";
import { expect, test } from "../support/day.ts";
import { photos, storedPhotos } from "../support/photos.ts";

test("a disabled user's work reaches the office once, as a file", async ({
  app,
  phone,
  server,
  job,
  records,
}) => {
  phone.link.cut();
  await app.addNote("Left on the phone");
  await app.visit.addPhotos(await photos(1, 1));
  await server.command("user", "disable", "--email", ENGINEER);
  phone.link.restore();
  await app.comeOnline();
  await expect(app.alerts).toContainText("The office has disabled your account");
  expect(await app.storage.read("packs")).toEqual([]);
  await app.signIn(ENGINEER);
  await expect(app.tab.getByText("The office has disabled this account")).toBeVisible();

  const download = app.tab.waitForEvent("download");
  await app.button("Download unsent work").click();
  const file = await (await download).path();
  expect(await server.command("import-unsent", file)).toContain("3 applied, 0 already there");
  expect(await server.command("import-unsent", file)).toContain("0 applied, 3 already there");
  expect(storedPhotos(records, job.id)).toHaveLength(1);

  await server.command("user", "enable", "--email", ENGINEER);
  await app.signIn(ENGINEER);
  await app.untilUpToDate();
  expect(records.notes(job.id)).toEqual(["Left on the phone"]);
  expect(storedPhotos(records, job.id)).toHaveLength(1);
});

test("a password is changed with the current one and a signal", async ({ app, phone }) => {
  const password = "a different long phrase";
  const change = async (current: string): Promise<void> => {
    await app.field("Current password").fill(current);
    await app.field("New password").fill(password);
    await app.button("Change password").click();
  };
  await app.go("Account");
  await change("a guess");
  await expect(app.alerts).toContainText("That is not your current password");
  phone.link.cut();
  await change(DEMO_PASSWORD);
  await expect(app.alerts).toContainText("This needs a connection");
  phone.link.restore();
  await change(DEMO_PASSWORD);
  await expect(app.tab.getByText("Your password is changed")).toBeVisible();

  await app.signOut();
  await app.signIn(ENGINEER, password);
  await app.untilUpToDate();
});
