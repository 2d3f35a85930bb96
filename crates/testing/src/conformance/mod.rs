//! What every implementation of a storage port must do.
//!
//! A breach is a value and not a panic, so that a browser can run every case and report on each.

#![allow(async_fn_in_trait, reason = "everything runs on one thread")]

/// Runs each case on a fresh pair of handles.
macro_rules! run_cases {
    ($rig:ident, $($case:ident($($extra:expr)?),)*) => {
        vec![$({
            let case = async { $case(&$rig.fresh().await?, $($extra)?).await };
            (stringify!($case), Box::pin(case).await)
        },)*]
    };
}

mod host;
mod store;

pub use host::check_host;
pub use store::check_store;

use jobsheet_client::StorageError;
use std::fmt::Debug;

/// The most room that a rig's disk may have had before it is filled. Chromium goes on believing
/// in that room until one write exceeds it.
pub const ROOM_BYTES: usize = 8 << 20;

/// One for each random comparison.
const SEEDS: [u64; 3] = [1, 2, 3];

/// Text that an encoding, a falsy test or a sort might treat differently from the rest.
const ODD_TEXT: [&str; 10] = [
    "",
    " ",
    "null",
    "nul \0 inside",
    "\u{feff}byte-order mark",
    "lines\r\n\u{2028}",
    "e\u{301} \u{e9}",
    "\"quoted\" \\ <b>",
    // UTF-8 and UTF-16 put these two in opposite orders.
    "\u{fffd}",
    "\u{1f527}",
];

/// An implementation under test.
pub trait Rig {
    type Handle;

    /// Two handles on one database, as two tabs have. A user's database must be empty.
    async fn fresh(&self) -> Result<[Self::Handle; 2], Breach>;

    /// Fills the disk under the last database, or makes room again.
    async fn set_full(&self, is_full: bool) -> Verdict;
}

/// How an implementation broke its contract.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach(pub String);

pub type Verdict = Result<(), Breach>;

/// Each case by name.
pub type Report = Vec<(&'static str, Verdict)>;

impl Breach {
    pub fn failed(error: impl Debug) -> Self {
        Self(format!("a call failed: {error:?}"))
    }

    fn at(self, seed: u64, step: u32) -> Self {
        Self(format!("seed {seed}, step {step}: {}", self.0))
    }
}

impl From<StorageError> for Breach {
    fn from(error: StorageError) -> Self {
        Self::failed(error)
    }
}

fn same<T: PartialEq<U> + Debug, U: Debug>(what: &str, found: T, expected: U) -> Verdict {
    if found == expected {
        return Ok(());
    }
    let (found, expected) = (format!("{found:?}"), format!("{expected:?}"));
    Err(Breach(format!(
        "{what}: found {found:.400}, expected {expected:.400}"
    )))
}

/// More than [`ROOM_BYTES`], even once a browser has compressed it.
fn too_much_text() -> String {
    const BLOCK_BYTES: usize = 128 << 10;
    let mut dice = fastrand::Rng::with_seed(0);
    let block = String::from_iter((0..BLOCK_BYTES).map(|_| dice.alphanumeric()));
    block.repeat(ROOM_BYTES / BLOCK_BYTES + 8)
}

/// Draws a `u32`, as a `usize` would make a seed mean something else in wasm.
fn pick<T: Copy>(dice: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[dice.u32(..choices.len() as u32) as usize]
}
