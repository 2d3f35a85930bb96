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
use jobsheet_domain::UserId;
use serde_json::json;

/// `user` is a sign-in's, and `None` for a token. Gives the seconds to wait, if the caller must.
pub fn charge(server: &Server, secret_hash: &String, user: Option<UserId>) -> Result<(), u32> {
    let kind = user.map_or("token", |_| "device");
    let charged = server
        .rate
        .as_ref()
        .map(|rate| rate.charge(secret_hash, user));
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
    if let Ok(Some((hash, user))) = identify(&server, request.headers(), caller).await
        && let Err(wait_s) = charge(&server, &hash, user)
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
) -> store::Result<Option<(String, Option<UserId>)>> {
    let credentials = headers.get(header::AUTHORIZATION);
    let offered = credentials.and_then(|it| it.to_str().ok()?.split_once(' '));
    if let Some(hash) = offered.map(|(_, token)| secret::digest(token.trim()))
        && tokens::find(&server.store, &hash).await?.is_some()
    {
        return Ok(Some((hash, None)));
    }
    let Some(hash) = caller.token.map(|token| secret::digest(&token)) else {
        return Ok(None);
    };
    let standing = sessions::find(&server.store, &hash, server.clock.now_ms()).await?;
    Ok(match standing {
        Standing::Live(session) => Some((hash, Some(session.account.person.id))),
        _ => None,
    })
}
