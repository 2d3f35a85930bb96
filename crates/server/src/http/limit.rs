//! Refusing a caller who is over their rate, before any of the body is read.

use super::{caller::Caller, v1::ROOT};
use crate::{
    Server,
    accounts::secret,
    store::{
        self,
        sessions::{self, Standing},
        tokens,
    },
};
use axum::{
    Json,
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use serde_json::json;

/// `kind` labels the metric. Gives the seconds to wait, if the caller must.
pub fn charge(server: &Server, kind: &'static str, secret_hash: &String) -> Result<(), u32> {
    let charged = server.rate.as_ref().map(|rate| rate.charge(secret_hash));
    let charged = charged.unwrap_or(Ok(()));
    charged.inspect_err(|_| server.metrics.count_limited(kind))
}

/// For the API of other systems. An unknown caller is passed on, to be refused there.
pub async fn limit_api(
    State(server): State<Server>,
    caller: Caller,
    request: Request,
    next: Next,
) -> Response {
    if let Ok(Some((kind, hash))) = identify(&server, request.headers(), caller).await
        && let Err(wait_s) = charge(&server, kind, &hash)
    {
        let status = StatusCode::TOO_MANY_REQUESTS;
        let headers = [
            (header::CONTENT_TYPE, "application/problem+json".into()),
            (header::RETRY_AFTER, wait_s.to_string()),
        ];
        let problem = json!({
            "type": format!("{ROOT}/problems/rate_limited"),
            "title": "Too many requests; wait for Retry-After",
            "status": status.as_u16(),
        });
        return (status, headers, Json(problem)).into_response();
    }
    next.run(request).await
}

async fn identify(
    server: &Server,
    headers: &HeaderMap,
    caller: Caller,
) -> store::Result<Option<(&'static str, String)>> {
    let credentials = headers.get(header::AUTHORIZATION);
    let offered = credentials.and_then(|it| it.to_str().ok()?.split_once(' '));
    if let Some(hash) = offered.map(|(_, token)| secret::digest(token.trim()))
        && tokens::find(&server.store, &hash).await?.is_some()
    {
        return Ok(Some(("token", hash)));
    }
    let Some(hash) = caller.token.map(|token| secret::digest(&token)) else {
        return Ok(None);
    };
    let standing = sessions::find(&server.store, &hash, server.clock.now_ms()).await?;
    Ok(matches!(standing, Standing::Live(_)).then_some(("device", hash)))
}
