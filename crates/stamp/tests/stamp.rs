//! Runs the tool as Trunk does, on a folder like the one that Trunk leaves.

#![cfg(test)]

use jobsheet_manifest::Manifest;
use std::{fs, io::Read as _, process::Command};
use tempfile::TempDir;

const SCRIPT: &str = "jobsheet-app-0123456789abcdef.js";
const WASM: &str = "jobsheet-app-0123456789abcdef_bg.wasm";
const OFFICE: [&str; 2] = ["jobsheet-office.js", "jobsheet-office_bg.wasm"];
const SHEET: &str = "style-c81f73177b90243b.css";
const PAGE: &str = r#"<meta name="jobsheet-version" content="">"#;

fn tool() -> Command {
    Command::new(env!("CARGO_BIN_EXE_jobsheet-stamp"))
}

fn build(profile: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("icons")).unwrap();
    let worker = ["jobsheet-sw.js", "jobsheet-sw_bg.wasm"];
    for name in [&["icons/any.png", SCRIPT, WASM][..], &worker, &OFFICE].concat() {
        fs::write(folder.path().join(name), name.repeat(50)).unwrap();
    }
    let mut page = PAGE.repeat(50);
    for name in ["second.css", "first.css"] {
        fs::write(folder.path().join(name), name).unwrap();
        page += &format!(r#"<link rel="stylesheet" href="/{name}"/> "#);
    }
    fs::write(folder.path().join("index.html"), page + "<body>").unwrap();
    let mut hook = tool();
    hook.env("TRUNK_STAGING_DIR", folder.path())
        .env("TRUNK_PROFILE", profile);
    assert!(hook.status().unwrap().success());
    folder
}

fn restamp(folder: &TempDir) {
    assert!(tool().arg(folder.path()).status().unwrap().success());
}

fn read(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

fn text(folder: &TempDir, name: &str) -> String {
    String::from_utf8(read(folder, name)).unwrap()
}

fn manifest(folder: &TempDir) -> Manifest {
    let script = text(folder, "sw.js");
    let (_, call) = script.split_once("wasm_bindgen.start(").unwrap();
    let json: String = serde_json::from_str(call.trim_end_matches(");\n")).unwrap();
    serde_json::from_str(&json).unwrap()
}

#[test]
fn manifest_lists_the_files_as_they_are_served_and_nothing_else() {
    let folder = build("release");
    let entries = manifest(&folder).entries;
    let names: Vec<&str> = entries.iter().map(|entry| &entry.path[1..]).collect();
    let required = ["icons/any.png", "index.html", SCRIPT, WASM];
    assert_eq!(names, [&required[..], &OFFICE, &[SHEET]].concat());
    for (entry, name) in entries.iter().zip(names) {
        assert!(entry.matches(&read(&folder, name)), "{name}");
    }
}

#[test]
fn page_names_the_version_that_the_manifest_has() {
    let folder = build("release");
    let named = format!(r#"content="{}">"#, manifest(&folder).version.0);
    assert!(text(&folder, "index.html").contains(&named));
}

#[test]
fn style_sheets_become_one_in_the_order_of_their_links() {
    let folder = build("debug");
    assert_eq!(text(&folder, SHEET), "second.cssfirst.css");
    let end = format!(r#"content=""><link rel="stylesheet" href="/{SHEET}"><body>"#);
    assert!(text(&folder, "index.html").ends_with(&end));
}

#[test]
fn compressed_copies_hold_the_finished_file() {
    let folder = build("release");
    let (mut from_brotli, mut from_gzip) = (Vec::new(), Vec::new());
    brotli::BrotliDecompress(&mut &*read(&folder, "sw.js.br"), &mut from_brotli).unwrap();
    let gzip = read(&folder, "sw.js.gz");
    flate2::read::GzDecoder::new(&*gzip)
        .read_to_end(&mut from_gzip)
        .unwrap();
    assert_eq!(from_brotli, read(&folder, "sw.js"));
    assert_eq!(from_gzip, from_brotli);
}

#[test]
fn restamping_changes_the_worker_only_if_a_file_has_changed() {
    let folder = build("release");
    let (script, version) = (text(&folder, "sw.js"), manifest(&folder).version);
    restamp(&folder);
    assert_eq!(text(&folder, "sw.js"), script);

    fs::write(folder.path().join(WASM), "changed").unwrap();
    restamp(&folder);
    assert_ne!(manifest(&folder).version, version);
    assert!(!folder.path().join("index.html.br").exists());
}

#[test]
fn development_build_starts_itself_and_has_a_worker_that_caches_nothing() {
    let folder = build("debug");
    assert!(text(&folder, SCRIPT).contains(WASM));
    assert_eq!(text(&folder, "sw.js"), "skipWaiting();\n");
}
