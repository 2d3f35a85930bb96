/** Parts of the app's screens, in XPath, as WebDriver cannot search by role and name. */

export const BANNER = `//header//*[@role="status"]`;
export const ALERT = `//*[@role="alert"]`;
export const TITLE = "//h1";
export const JOB_HEADER = "//main//header[.//h1]";
export const SIGNATURE_PAD = `//*[@aria-label="Sign here"]`;

export const items = (list: string): string => `//*[@aria-label="${list}"]/li`;
export const row = (title: string): string => `${items("Jobs")}//a[contains(., "${title}")]`;
export const button = (name: string): string => `//button[${named(name)}]`;
export const link = (name: string): string => `//a[${named(name)}]`;
export const field = (label: string): string => `//*[@id = //label[${named(label)}]/@for]`;
export const picker = (label: string): string => `//label[${named(label)}]/input`;
/** Its text may end with a count. */
export const section = (name: string): string =>
  `//nav/a[starts-with(normalize-space(), "${name}")]`;

function named(name: string): string {
  return `normalize-space() = "${name}" or @aria-label = "${name}"`;
}
