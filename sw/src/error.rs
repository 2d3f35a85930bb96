//! Every step can be run again, so no failure here is final.

use jobsheet_browser::Error;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Logs a failure that the worker can carry on from.
pub fn tolerate<T>(outcome: Result<T, impl Into<Error>>) -> Option<T> {
    let log = |error: Error| web_sys::console::warn_1(&error.to_string().into());
    outcome.map_err(|error| log(error.into())).ok()
}
