//! `scripts/mutants` is too slow for every build, so this keeps its patches from going stale.

use std::{fs, path::Path, process::Command};

#[test]
fn every_mutant_still_applies() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let patches = Vec::from_iter(fs::read_dir(here.join("mutants")).unwrap());
    assert!(patches.len() >= 8);
    for patch in patches {
        let patch = patch.unwrap().path();
        let mut git = Command::new("git");
        let git = git.current_dir(here.join("../.."));
        let git = git.args(["apply", "--check", "--unidiff-zero"]).arg(&patch);
        let output = git.output().unwrap();
        let why = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{}: {why}", patch.display());
    }
}
