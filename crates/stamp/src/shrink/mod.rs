//! Makes a module and its glue compress better, with no change to what they do.

mod binary;
mod order;

use crate::{folder::Folder, page::WASM_SUFFIX};
use anyhow::{Context as _, Result, ensure};
use binary::Module;
use std::process::Command;

/// Sorts the functions and writes them as tightly as it found them. It optimises nothing.
const REORDER: &str = "--all-features --disable-gc --no-validation --reorder-functions-by-name \
    --optimize-level 2 --shrink-level 2 --generate-stack-ir --optimize-stack-ir";

pub fn modules(folder: &Folder) -> Result<()> {
    for path in folder.paths()? {
        if let Some(stem) = path.strip_suffix(WASM_SUFFIX) {
            shrink(folder, &path, &format!("{stem}.js"))
                .with_context(|| format!("cannot shrink {path}"))?;
        }
    }
    Ok(())
}

fn shrink(folder: &Folder, wasm_path: &str, glue_path: &str) -> Result<()> {
    let wasm = folder.read(wasm_path)?;
    let module = Module::parse(&wasm)?;
    let mut glue = without_layout(&folder.read_text(glue_path)?);
    // Each import's name ends in a hash, which does not compress. It becomes a number.
    for (number, name) in module.import_names().enumerate() {
        let key = format!("\n{name}:");
        ensure!(glue.contains(&key), "the glue does not define {name}");
        glue = glue.replace(&key, &format!("\n{number}:"));
    }
    folder.write(glue_path, glue)?;
    folder.write(wasm_path, module.write(&order::by_likeness(&module.bodies)))?;

    let file = folder.locate(wasm_path);
    let mut wasm_opt = Command::new("wasm-opt");
    wasm_opt.args(REORDER.split_whitespace());
    let status = wasm_opt.arg(&file).arg("--output").arg(&file).status();
    let status = status.context("cannot run wasm-opt")?;
    ensure!(status.success(), "wasm-opt failed");
    Ok(())
}

/// wasm-bindgen gives each comment its own lines, and writes no string across two.
fn without_layout(glue: &str) -> String {
    let is_comment = |line: &str| {
        ["//", "/**", "* ", "*/"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let lines = glue.lines().map(str::trim);
    let code = lines.filter(|line| !matches!(*line, "" | "*") && !is_comment(line));
    code.flat_map(|line| [line, "\n"]).collect()
}
