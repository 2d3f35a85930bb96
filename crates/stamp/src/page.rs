//! Makes the app's script start itself, and tells the page its version.
//!
//! Trunk would use an inline script, which the Content Security Policy forbids, and a separate
//! loader would cost a request.

use crate::folder::Folder;
use anyhow::{Context as _, Result};
use jobsheet_manifest::{BOOT_FAILED_MESSAGE, INSTALL_OFFER_GLOBAL, PAGE_PATH, VERSION_META};

const APP_PREFIX: &str = "/jobsheet-app";
const WASM_SUFFIX: &str = "_bg.wasm";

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
    let start_up = format!(
        r#"
addEventListener("beforeinstallprompt", (event) => {{ self.{INSTALL_OFFER_GLOBAL} = event; }});
wasm_bindgen({{ module_or_path: "{stem}{WASM_SUFFIX}" }}).catch((error) => {{
  const version = self.document?.querySelector("meta[name={VERSION_META}]").content;
  navigator.serviceWorker?.controller?.postMessage("{BOOT_FAILED_MESSAGE}" + version);
  throw error;
}});
"#
    );
    folder.write(&script, format!("{glue}{start_up}"))?;
    Ok(glue)
}

pub fn set_version(folder: &Folder, version: &str) -> Result<()> {
    let opening = format!(r#"<meta name="{VERSION_META}" content=""#);
    let page = folder.read_text(PAGE_PATH)?;
    let parts = page.split_once(&opening);
    let parts = parts.and_then(|(before, rest)| Some((before, rest.split_once('"')?.1)));
    let (before, after) = parts.context("the page has no place for its version")?;
    folder.write(PAGE_PATH, format!(r#"{before}{opening}{version}"{after}"#))
}
