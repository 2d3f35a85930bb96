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
    // Not a GET, as the HTTP cache would make two at the same point wait for each other.
    let request = Request::post(&format!("/api/crash-point/{point}"));
    if let Ok(answer) = request.send().await {
        assert_ne!(answer.status(), PANIC_STATUS, "told to panic at {point}");
        // Chromium allows an installing worker only three answers that it has not read.
        let _ = answer.binary().await;
    }
}
