//! Chooses the folder that the crate serves and, for a release, has Trunk fill it.

mod tools;

use std::{
    env, io,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

/// Names a folder that `trunk build --release` has already filled.
const READY_BUILT_VARIABLE: &str = "JOBSHEET_APP_DIR";

/// What the app is built from, apart from the crates.
const SOURCES: &[&str] = &[
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "Trunk.toml",
    "index.html",
    "public",
    "src",
    "style",
    "sw",
];

/// A change to one of these needs no new app.
const SERVER_CRATES: &[&str] = &["assets", "server"];

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match app_folder() {
        Ok(folder) => {
            println!("cargo::rustc-env=APP_FOLDER={}", folder.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("Cannot build the Jobsheet app: {error}");
            ExitCode::FAILURE
        }
    }
}

fn app_folder() -> Outcome<PathBuf> {
    println!("cargo::rerun-if-env-changed={READY_BUILT_VARIABLE}");
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = package.ancestors().nth(2).ok_or("no workspace")?;
    if let Some(folder) = env::var_os(READY_BUILT_VARIABLE) {
        ready_built(root.join(folder))
    } else if env::var("PROFILE")? == "release" && env::var_os("CLIPPY_ARGS").is_none() {
        build(root)
    } else {
        Ok(root.join("dist"))
    }
}

fn ready_built(folder: PathBuf) -> Outcome<PathBuf> {
    if !folder.join("index.html").is_file() {
        let folder = folder.display();
        return Err(format!("{READY_BUILT_VARIABLE} is {folder}, which has no index.html").into());
    }
    watch(&folder);
    Ok(folder)
}

fn build(root: &Path) -> Outcome<PathBuf> {
    watch_sources(root)?;
    tools::require(root)?;
    let target = target_folder()?;
    let dist = target.join("dist");
    let command = |program: &str| {
        let mut command = Command::new(program);
        command
            .current_dir(root)
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target)
            // These describe the server's target, not the browser's.
            .env_remove("CARGO_BUILD_TARGET")
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env_remove("RUSTFLAGS")
            // Cargo reads this script's standard output as instructions.
            .stdout(io::stderr());
        command
    };
    // Trunk runs offline, and the outer build has fetched only the server's dependencies.
    run(command("cargo").args(["fetch", "--locked"]))?;
    run(command("trunk")
        .args(["build", "--release", "--locked", "--dist"])
        .arg(&dist))?;
    Ok(dist)
}

/// `app` in the profile's folder. The outer build holds the lock on its own target folder, and
/// `OUT_DIR` moves, losing all that was compiled, whenever this crate's dependencies change.
fn target_folder() -> Outcome<PathBuf> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let scripts = out.ancestors().find(|folder| folder.ends_with("build"));
    Ok(scripts.and_then(Path::parent).unwrap_or(&out).join("app"))
}

fn watch_sources(root: &Path) -> io::Result<()> {
    for source in SOURCES {
        watch(&root.join(source));
    }
    for entry in root.join("crates").read_dir()? {
        let folder = entry?.path();
        if !SERVER_CRATES.iter().any(|name| folder.ends_with(name)) {
            watch(&folder);
        }
    }
    Ok(())
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn run(command: &mut Command) -> Outcome<()> {
    let status = command.status()?;
    if status.success() {
        return Ok(());
    }
    Err(format!("{} failed ({status})", command.get_program().display()).into())
}
