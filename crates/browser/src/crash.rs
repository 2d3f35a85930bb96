//! Crash points, in test builds only.
//!
//! Each one asks the network's leave to go on. A test's proxy can then kill the browser while
//! the code stands exactly there, or hold it there, or have it panic.

use gloo_net::http::Request;
pub use jobsheet_wal::crash::points;

const PANIC_STATUS: u16 = 500;

pub async fn reach(point: &str) {
    assert!(
        points().iter().any(|listed| listed == point),
        "{point} is not on the list that the tests work through"
    );
    let answer = Request::get(&format!("/api/crash-point/{point}"));
    let status = answer.send().await.ok().map(|answer| answer.status());
    assert_ne!(status, Some(PANIC_STATUS), "told to panic at {point}");
}
