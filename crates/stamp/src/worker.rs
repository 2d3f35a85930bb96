//! Assembles the service worker's script.

use crate::{folder::Folder, page};
use anyhow::Result;
use jobsheet_manifest::{Entry, Manifest, WORKER_PATH};

/// What Trunk builds from `sw/`.
const GLUE_PATH: &str = "/jobsheet-sw.js";
const WASM_PATH: &str = "/jobsheet-sw_bg.wasm";

/// Opens the script's last statement, whose argument is the manifest.
const START_CALL: &str = "wasm_bindgen.start(";

/// Joins the glue and the wasm in one script. A worker must add its listeners while that script
/// first runs, and must start offline, so it cannot fetch its wasm.
///
/// The app's glue goes in too, for Background Sync to run the app's own module from the cache.
pub fn bundle(folder: &Folder, app_glue: &str) -> Result<()> {
    let glue = folder.read_text(GLUE_PATH)?;
    // Hexadecimal keeps bytes aligned, so it compresses to a fifth less than Base64 does.
    let wasm = hex::encode(folder.read(WASM_PATH)?);
    let load = format!(
        r#"
async function loadApp(module_or_path) {{
{app_glue}
await wasm_bindgen({{ module_or_path }});
return wasm_bindgen;
}}
const wasmHex = "{wasm}";
wasm_bindgen.initSync({{
  module: Uint8Array.fromHex?.(wasmHex)
    ?? new Uint8Array(wasmHex.length / 2).map((_, i) => parseInt(wasmHex.slice(2 * i, 2 * i + 2), 16)),
}});
"#
    );
    replace_parts(folder, glue + &load)
}

/// Writes the manifest into the script, in place of any earlier one. Browsers look for an update
/// by comparing the script's bytes, so a change to any file becomes an update.
pub fn stamp_manifest(folder: &Folder) -> Result<()> {
    // The page names the version, so that is the hash of the files as they are without it.
    page::set_version(folder, "")?;
    let version = list(folder)?.version;
    page::set_version(folder, &version.0)?;
    let manifest = Manifest {
        version,
        ..list(folder)?
    };
    let literal = serde_json::to_string(&serde_json::to_string(&manifest)?)?;
    let script = folder.read_text(WORKER_PATH)?;
    let code = script
        .rsplit_once(START_CALL)
        .map_or(&*script, |(code, _)| code);
    folder.write(WORKER_PATH, format!("{code}{START_CALL}{literal});\n"))
}

/// Gives a development build a worker that answers nothing. It displaces the worker of a release
/// once served at the same address, which would otherwise go on showing that release.
pub fn disable(folder: &Folder) -> Result<()> {
    replace_parts(folder, "skipWaiting();\n".into())
}

fn list(folder: &Folder) -> Result<Manifest> {
    let paths = folder.paths()?.into_iter();
    let entries = paths.filter(|path| path != WORKER_PATH).map(|path| {
        let content = folder.read(&path)?;
        Ok(Entry::new(path, &content))
    });
    Ok(Manifest::new(entries.collect::<Result<_>>()?))
}

fn replace_parts(folder: &Folder, script: String) -> Result<()> {
    folder.write(WORKER_PATH, script)?;
    folder.remove(GLUE_PATH)?;
    folder.remove(WASM_PATH)
}
