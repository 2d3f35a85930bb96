//! Requests that go straight to the server, and not through the outbox.

use crate::{account::AccountError, http};
use gloo_net::http::Method;
use jobsheet_client::Answer;
use serde::{Serialize, de::DeserializeOwned};
use web_sys::Blob;

pub async fn get<T: DeserializeOwned>(path: &str) -> Result<T, AccountError> {
    call(Method::GET, path, None).await
}

/// `None` unless the whole file came.
pub async fn get_file(path: &str) -> Option<Blob> {
    crate::files::blob(&http::download(path).await?).ok()
}

pub async fn post<T: DeserializeOwned>(
    path: &str,
    body: &impl Serialize,
) -> Result<T, AccountError> {
    call(Method::POST, path, serde_json::to_string(body).ok()).await
}

/// The browser reads the file as it sends it, so its size costs no memory here.
pub async fn post_file<T: DeserializeOwned>(path: &str, json: &Blob) -> Result<T, AccountError> {
    decode(http::post_file(path, json).await)
}

pub(crate) async fn call<T: DeserializeOwned>(
    method: Method,
    path: &str,
    json: Option<String>,
) -> Result<T, AccountError> {
    decode(http::call(method, path, json).await)
}

fn decode<T: DeserializeOwned>(answer: Option<Answer>) -> Result<T, AccountError> {
    let answer = answer.ok_or(AccountError::Unreachable)?;
    match answer.api_error() {
        Some(error) => Err(AccountError::Refused(error)),
        None if answer.status != 200 => Err(AccountError::Unreachable),
        None => serde_json::from_str(&answer.body).map_err(|_| AccountError::Unreachable),
    }
}
