//! Makes the app's script start itself.
//!
//! Trunk would use an inline script, which the Content Security Policy forbids, and a separate
//! loader would cost a request.

use crate::folder::Folder;
use anyhow::{Context as _, Result};
use jobsheet_manifest::INSTALL_OFFER_GLOBAL;

const APP_PREFIX: &str = "/jobsheet-app";
const WASM_SUFFIX: &str = "_bg.wasm";

pub fn add_start_up(folder: &Folder) -> Result<()> {
    let paths = folder.paths()?;
    let stem = paths
        .iter()
        .filter(|path| path.starts_with(APP_PREFIX))
        .find_map(|path| path.strip_suffix(WASM_SUFFIX))
        .context("Trunk left no wasm for the app")?;
    let script = format!("{stem}.js");
    let glue = folder.read_text(&script)?;
    // The module imports itself, so as to depend on none of wasm-bindgen's private names.
    let start_up = format!(
        r#"
import startJobsheet from "{script}";
addEventListener("beforeinstallprompt", (event) => {{ self.{INSTALL_OFFER_GLOBAL} = event; }});
startJobsheet({{ module_or_path: "{stem}{WASM_SUFFIX}" }});
"#
    );
    folder.write(&script, glue + &start_up)
}
