//! The conformance suite on right and wrong stores, and the checks of stored formats.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod hosts;
mod samples;
mod shapes;
mod source;
mod stores;

use jobsheet_testing::conformance::Report;
use std::{collections::BTreeSet, fmt::Debug, path::PathBuf};

fn checkout(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

fn assert_conforms(report: Report) {
    let breaches = Vec::from_iter(report.iter().filter(|(_, verdict)| verdict.is_err()));
    assert!(!report.is_empty() && breaches.is_empty(), "{breaches:#?}");
}

/// Each flaw must fail the cases that begin with its words, and each case must have a flaw.
fn assert_caught<F: Copy + Debug>(flaws: &[(F, &[&str])], check: impl Fn(F) -> Report) {
    let (mut all, mut shown) = (BTreeSet::new(), BTreeSet::new());
    for (flaw, beginnings) in flaws {
        let report = check(*flaw);
        all.extend(report.iter().map(|(name, _)| *name));
        for words in *beginnings {
            let (name, verdict) = report.iter().find(|it| it.0.starts_with(words)).unwrap();
            assert!(verdict.is_err(), "{flaw:?} passes {name}");
            shown.insert(*name);
        }
    }
    assert_eq!(shown, all, "a case that no wrong store fails");
}
