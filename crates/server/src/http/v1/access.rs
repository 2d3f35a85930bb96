//! Who may call: a token's holder, or a signed-in browser that only reads.

use super::Problem;
use crate::{
    Server,
    accounts::secret,
    commit::Author,
    http::{caller::Caller, guard::is_from_elsewhere, limit},
    store::{
        sessions::{self, Standing},
        tokens::{self, Token},
    },
};
use axum::{
    extract::{FromRequestParts, Request, State},
    http::{HeaderMap, header, request::Parts},
    middleware::Next,
    response::Response,
};
use jobsheet_domain::Person;

enum Identity {
    Token(Token),
    Browser(Person),
}

/// For a route that admits anyone: a caller who is known still pays for the request.
pub struct Charged;

impl FromRequestParts<Server> for Charged {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self, Problem> {
        match identify(server, parts).await {
            Err(limited @ Problem::RateLimited { .. }) => Err(limited),
            _ => Ok(Self),
        }
    }
}

/// Gives the handler an [`Author`] if the caller may write.
pub async fn admit(
    State(server): State<Server>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (mut parts, body) = request.into_parts();
    let is_reading = parts.method.is_safe();
    let person = match identify(&server, &mut parts).await? {
        Identity::Token(token) if !token.account.person.is_disabled => {
            if !token.is_read_only {
                let (user, device) = (token.account.person.id, token.id);
                parts.extensions.insert(Author { user, device });
            } else if !is_reading {
                return Err(Problem::Forbidden("the token is read-only"));
            }
            token.account.person
        }
        Identity::Browser(person) if is_reading && !is_from_elsewhere(&parts.headers) => person,
        _ => return Err(Problem::Unauthorized),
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

/// Finds who is calling, and charges them for the request.
async fn identify(server: &Server, parts: &mut Parts) -> Result<Identity, Problem> {
    let (hash, user, identity) = if let Some(offered) = bearer(&parts.headers) {
        let hash = secret::digest(offered);
        let token = tokens::find(&server.store, &hash).await?;
        (
            hash,
            None,
            Identity::Token(token.ok_or(Problem::Unauthorized)?),
        )
    } else {
        let cookie = Caller::from_request_parts(parts, server).await?.token;
        let hash = secret::digest(&cookie.ok_or(Problem::Unauthorized)?);
        let standing = sessions::find(&server.store, &hash, server.clock.now_ms()).await?;
        let Standing::Live(session) = standing else {
            return Err(Problem::Unauthorized);
        };
        let person = session.account.person;
        (hash, Some(person.id), Identity::Browser(person))
    };
    limit::charge(server, &hash, user).map_err(|wait_s| Problem::RateLimited { wait_s })?;
    Ok(identity)
}
