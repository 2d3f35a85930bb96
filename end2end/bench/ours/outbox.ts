/** Filling the outbox through the real form, from inside the page for speed. */

import type { Page } from "@playwright/test";
import type { NewJob } from "../../support/api.ts";

/** Few enough for one wait, on a busy machine too. */
const STRETCH = 100;

/** Leaves the page hidden, so load it again afterwards. */
export async function queue(tab: Page, jobs: NewJob[]): Promise<void> {
  const forms = jobs.map(({ details, schedule, checklist }) => ({
    Title: details.title,
    Customer: details.customer,
    Phone: details.phone,
    Address: details.address,
    // Sweden writes local times as the field does, but for the T.
    Start: new Date(schedule?.start_ms ?? NaN).toLocaleString("sv").replace(" ", "T").slice(0, 16),
    "Duration (minutes)": String(schedule?.minutes),
    Checklist: checklist?.items.map(({ label }) => label).join("\n") ?? "",
  }));
  for (let at = 0; at < forms.length; at += STRETCH)
    await submit(tab, forms.slice(at, at + STRETCH));
}

function submit(tab: Page, forms: ({ Title: string } & Record<string, string>)[]): Promise<void> {
  return tab.evaluate(async (forms) => {
    // Drawing each page and keeping its address would take most of the time.
    document.documentElement.style.display = "none";
    history.pushState = history.replaceState = () => undefined;
    for (const form of forms) {
      window.stopwatch.follow("/jobs/new");
      await window.stopwatch.seen("h1", "New job");
      const labels = [...document.querySelectorAll("label")];
      for (const [label, text] of Object.entries(form)) {
        const input = labels.find(({ textContent }) => textContent === label)?.control;
        if (!input) throw new Error(`The form has no ${label}`);
        Object.assign(input, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
      }
      document.querySelector("form")?.requestSubmit();
      await window.stopwatch.seen("h1", form.Title);
    }
  }, forms);
}
