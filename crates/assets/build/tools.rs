//! Names the missing build tools before minutes are spent compiling.

use crate::Outcome;
use std::{env, fs, path::Path, process::Command};

const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// Keep in step with `scripts/setup`.
const OLDEST_WASM_OPT: u32 = 116;

pub fn require(root: &Path) -> Outcome<()> {
    let lock = fs::read_to_string(root.join("Cargo.lock"))?;
    let bindgen = locked_version(&lock, "wasm-bindgen").ok_or("wasm-bindgen is not locked")?;
    let mut missing = Vec::new();
    if !has_wasm_target()? {
        missing.push(format!(
            "Rust's {WASM_TARGET} target: rustup target add {WASM_TARGET}"
        ));
    }
    if output("trunk", &["--version"]).is_none() {
        missing.push("trunk: cargo install --locked trunk@^0.21".into());
    }
    // The tool reads only what the very same version of the library wrote.
    if output("wasm-bindgen", &["--version"])
        .is_none_or(|found| found.split_whitespace().nth(1) != Some(bindgen))
    {
        missing.push(format!(
            "wasm-bindgen {bindgen}: cargo install --locked wasm-bindgen-cli@{bindgen}"
        ));
    }
    if wasm_opt_version().is_none_or(|found| found < OLDEST_WASM_OPT) {
        missing.push(format!(
            "wasm-opt {OLDEST_WASM_OPT} or later: install binaryen, or cargo install --locked wasm-opt"
        ));
    }
    if missing.is_empty() {
        return Ok(());
    }
    Err(format!("these build tools are missing:\n  {}", missing.join("\n  ")).into())
}

fn has_wasm_target() -> Outcome<bool> {
    let arguments = ["--print", "target-libdir", "--target", WASM_TARGET];
    let folder = output(&env::var("RUSTC")?, &arguments);
    Ok(folder.is_some_and(|folder| Path::new(folder.trim()).is_dir()))
}

fn wasm_opt_version() -> Option<u32> {
    let text = output("wasm-opt", &["--version"])?;
    text.split_whitespace().find_map(|word| word.parse().ok())
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let heading = format!("name = \"{package}\"");
    let version = lock.lines().skip_while(|line| *line != heading).nth(1)?;
    version.split('"').nth(1)
}

/// `None` if the program is absent or fails.
fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then_some(text)
}
