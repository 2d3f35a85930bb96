//! Makes the app's script start itself, and tells the page its version.
//!
//! Trunk would use an inline script, which the Content Security Policy forbids, and a separate
//! loader would cost a request.

use crate::folder::Folder;
use anyhow::{Context as _, Result};
use jobsheet_manifest::{
    BOOT_FAILED_MESSAGE, INSTALL_OFFER_GLOBAL, OFFICE_FRAGMENT, OFFICE_SCRIPT, OFFICE_WASM,
    PAGE_PATH, VERSION_META,
};

const APP_PREFIX: &str = "/jobsheet-app";
const WASM_SUFFIX: &str = "_bg.wasm";

/// A page that opens at one of these paths runs the office's module.
const OFFICE_PATHS: &str = r"/^\/((board|inbox|office|records\/new)(\/|$)|records\/?$)/";

/// Gives the script as it was, which defines `wasm_bindgen` and starts nothing.
pub fn add_start_up(folder: &Folder) -> Result<String> {
    let paths = folder.paths()?;
    let stem = paths
        .iter()
        .filter(|path| path.starts_with(APP_PREFIX))
        .find_map(|path| path.strip_suffix(WASM_SUFFIX))
        .context("Trunk left no wasm for the app")?;
    let script = format!("{stem}.js");
    let glue = folder.read_text(&script)?;
    // The file worker runs this script too. A module that does not load cannot report itself.
    // With any other options for the fetch, WebKit ignores the preload and downloads the module twice.
    // The first use of IndexedDB, and of a date format, is slow, so both are made while it compiles.
    let start_up = format!(
        r#"
addEventListener("beforeinstallprompt", (event) => {{ self.{INSTALL_OFFER_GLOBAL} = event; }});
function startApp() {{
  const reply = fetch("{stem}{WASM_SUFFIX}", {{ mode: "no-cors", credentials: "include" }});
  wasm_bindgen({{ module_or_path: reply }}).catch((error) => {{
    const version = self.document?.querySelector("meta[name={VERSION_META}]").content;
    navigator.serviceWorker?.controller?.postMessage("{BOOT_FAILED_MESSAGE}" + version);
    throw error;
  }});
  if (self.document) warmUp().catch(() => {{}});
}}
async function warmUp() {{
  await Promise.all([indexedDB.databases(), new Intl.DateTimeFormat(undefined, {{ timeStyle: "short" }})]);
}}
if (self.document && ({OFFICE_PATHS}.test(location.pathname) || location.hash == "{OFFICE_FRAGMENT}")) {{
  const office = {{ src: "{OFFICE_SCRIPT}", onerror: startApp }};
  document.head.append(Object.assign(document.createElement("script"), office));
}} else startApp();
"#
    );
    folder.write(&script, format!("{glue}{start_up}"))?;
    add_office_start_up(folder)?;
    Ok(glue)
}

/// In a block, as the page has already run the other glue. If the module cannot be fetched, the
/// engineer's starts in its place.
fn add_office_start_up(folder: &Folder) -> Result<()> {
    let glue = folder.read_text(OFFICE_SCRIPT)?;
    let script = format!(
        r#"{{
{glue}
fetch("{OFFICE_WASM}")
  .then((reply) => WebAssembly.compileStreaming(reply))
  .then((module_or_path) => wasm_bindgen({{ module_or_path }}), () => startApp());
}}
"#
    );
    folder.write(OFFICE_SCRIPT, script)
}

pub fn set_version(folder: &Folder, version: &str) -> Result<()> {
    let opening = format!(r#"<meta name="{VERSION_META}" content=""#);
    let page = folder.read_text(PAGE_PATH)?;
    let parts = page.split_once(&opening);
    let parts = parts.and_then(|(before, rest)| Some((before, rest.split_once('"')?.1)));
    let (before, after) = parts.context("the page has no place for its version")?;
    folder.write(PAGE_PATH, format!(r#"{before}{opening}{version}"{after}"#))
}
