//! Requests that go straight to the server, and not through the outbox.

use crate::{account::AccountError, http};
use gloo_net::http::Method;
use jobsheet_client::Answer;
use jobsheet_protocol::ApiError;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use web_sys::Blob;

/// How `/api/v1` refuses a request.
#[derive(Deserialize)]
struct Problem {
    status: u16,
    title: String,
    detail: Option<String>,
}

pub async fn get<T: DeserializeOwned>(path: &str) -> Result<T, AccountError> {
    call(Method::GET, path, None).await
}

/// Fails unless the whole file came.
pub async fn get_file(path: &str) -> Result<Blob, AccountError> {
    let bytes = http::download(path).await.map_err(failure)?;
    crate::files::blob(&bytes).map_err(|_| AccountError::Unreachable)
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
    let success = answer.as_ref().filter(|answer| answer.status == 200);
    let value = success.and_then(|answer| serde_json::from_str(&answer.body).ok());
    value.ok_or_else(|| failure(answer))
}

/// An answer that is not the server's own, such as a captive portal's, is as good as none.
fn failure(answer: Option<Answer>) -> AccountError {
    let refusal = answer.and_then(|answer| answer.api_error().or_else(|| problem(&answer)));
    refusal.map_or(AccountError::Unreachable, AccountError::Refused)
}

fn problem(answer: &Answer) -> Option<ApiError> {
    let problem = serde_json::from_str::<Problem>(&answer.body).ok();
    let problem = problem.filter(|problem| problem.status == answer.status)?;
    Some(match problem.status {
        401 => ApiError::SignedOut,
        403 => ApiError::NotAllowed,
        404 => ApiError::NotFound,
        500.. => ApiError::Unavailable,
        _ => ApiError::Invalid {
            message: match problem.detail {
                Some(detail) => format!("{}: {detail}.", problem.title),
                None => format!("{}.", problem.title),
            },
        },
    })
}
