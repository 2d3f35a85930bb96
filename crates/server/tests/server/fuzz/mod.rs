//! Each decoder of ours, given valid samples that have been damaged at random.
//!
//! `JOBSHEET_FUZZ_SCALE` multiplies the number of cases, and `JOBSHEET_FUZZ_SEED` picks others.

mod device;
mod import;
mod mutate;
mod server;
mod values;

use serde::{Serialize, de::DeserializeOwned};
use std::{
    collections::HashMap,
    fmt::Debug,
    time::{Duration, Instant},
};

/// Thousands of times what a case needs, so that only runaway work passes it.
const CASE_TIME: Duration = Duration::from_secs(20);

/// Prints the input if its check fails.
struct Case<'a>(&'a [u8]);

impl Drop for Case<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("input: b\"{}\"", self.0.escape_ascii());
        }
    }
}

/// `check` says whether its input decoded. Every sample must, and some cases must and some not.
async fn fuzz(
    name: &str,
    cases: u64,
    samples: &[impl AsRef<[u8]>],
    mut check: impl AsyncFnMut(&[u8]) -> bool,
) {
    let setting = |name| std::env::var(name).map_or(1, |text| text.parse::<u64>().unwrap());
    let cases = cases * setting("JOBSHEET_FUZZ_SCALE");
    let mut dice = fastrand::Rng::with_seed(setting("JOBSHEET_FUZZ_SEED"));
    let samples = Vec::from_iter(samples.iter().map(AsRef::as_ref));
    for sample in &samples {
        let case = Case(sample);
        assert!(check(case.0).await, "{name}: a sample does not decode");
    }
    let (mut decoded, mut slowest) = (0, Duration::ZERO);
    for _ in 0..cases {
        let input = mutate::mutant(&mut dice, &samples);
        let (case, began) = (Case(&input), Instant::now());
        decoded += u64::from(check(case.0).await);
        slowest = slowest.max(began.elapsed());
        assert!(slowest < CASE_TIME, "{name}");
    }
    println!("fuzzed {name}: {cases} cases, {decoded} decoded, the slowest in {slowest:.0?}");
    assert!((1..cases).contains(&decoded), "{name}");
}

/// The wire's examples of one type.
fn examples(name: &str) -> Vec<String> {
    let all = include_str!("../../../../protocol/tests/protocol/wire.json");
    let all: HashMap<&str, Vec<serde_json::Value>> = serde_json::from_str(all).unwrap();
    all[name].iter().map(ToString::to_string).collect()
}

/// What decodes must encode to something that is not much larger, and that decodes the same.
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(json: &[u8]) -> Option<T> {
    let value: T = serde_json::from_slice(json).ok()?;
    let again = serde_json::to_vec(&value).unwrap();
    assert!(again.len() <= 4 * json.len() + 300, "{} bytes", again.len());
    assert_eq!(serde_json::from_slice::<T>(&again).unwrap(), value);
    Some(value)
}
