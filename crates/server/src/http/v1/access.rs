//! Who may call: a token's holder, or a signed-in browser that only reads.

use super::Problem;
use crate::{
    Server,
    accounts::secret,
    commit::Author,
    http::{caller::Caller, guard::is_from_elsewhere},
    store::{
        sessions::{self, Standing},
        tokens,
    },
};
use axum::{
    extract::{FromRequestParts, Request, State},
    http::{HeaderMap, header, request::Parts},
    middleware::Next,
    response::Response,
};
use jobsheet_domain::Person;

/// Gives the handler an [`Author`] if the caller may write.
pub async fn admit(
    State(server): State<Server>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (mut parts, body) = request.into_parts();
    let person = match bearer(&parts.headers) {
        Some(offered) => {
            let token = tokens::find(&server.store, &secret::digest(offered)).await?;
            let token = token.filter(|token| !token.account.person.is_disabled);
            let token = token.ok_or(Problem::Unauthorized)?;
            if !token.is_read_only {
                let (user, device) = (token.account.person.id, token.id);
                parts.extensions.insert(Author { user, device });
            } else if !parts.method.is_safe() {
                return Err(Problem::Forbidden("the token is read-only"));
            }
            token.account.person
        }
        None => signed_in_reader(&server, &mut parts).await?,
    };
    if !person.role.is_office() {
        return Err(Problem::Forbidden("the user is not in the office"));
    }
    Ok(next.run(Request::from_parts(parts, body)).await)
}

/// A browser behind a proxy that asks for a password sends another scheme, beside its cookie.
fn bearer(headers: &HeaderMap) -> Option<&str> {
    let credentials = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = credentials.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

async fn signed_in_reader(server: &Server, parts: &mut Parts) -> Result<Person, Problem> {
    let cookie = Caller::from_request_parts(parts, server).await?.token;
    let cookie = cookie.filter(|_| parts.method.is_safe() && !is_from_elsewhere(&parts.headers));
    let hash = secret::digest(&cookie.ok_or(Problem::Unauthorized)?);
    match sessions::find(&server.store, &hash, server.clock.now_ms()).await? {
        Standing::Live(session) => Ok(session.account.person),
        _ => Err(Problem::Unauthorized),
    }
}
