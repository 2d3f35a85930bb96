//! Why a step failed. Every step can be run again, so none of these is final.

use jobsheet_client::StorageError;
use wasm_bindgen::prelude::*;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not the file that the manifest lists")]
    Mismatch(String),
    #[error("the version's files are not all in its cache")]
    Incomplete,
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// From the network or from Cache Storage.
    #[error("{0}")]
    Browser(String),
}

impl From<JsValue> for Error {
    fn from(error: JsValue) -> Self {
        Self::Browser(match error.dyn_ref::<js_sys::Error>() {
            Some(error) => error.to_string().into(),
            None => format!("{error:?}"),
        })
    }
}

/// Logs a failure that the worker can carry on from.
pub fn tolerate<T>(outcome: Result<T, impl Into<Error>>) -> Option<T> {
    let log = |error: Error| web_sys::console::warn_1(&error.to_string().into());
    outcome.map_err(|error| log(error.into())).ok()
}
