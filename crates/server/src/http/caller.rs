//! Who is calling: their address, their cookies and their session.

use super::{guard::is_for_loopback, limit};
use crate::{
    Error, Server,
    accounts::{
        secret,
        sign_in::{self, REVOKED_MS, SESSION_MS, Visitor},
    },
    clock::DAY_MS,
    store::sessions::{self, Standing},
};
use axum::{
    extract::{ConnectInfo, FromRequestParts, Request, State},
    http::{HeaderMap, HeaderName, header, request::Parts},
    middleware::Next,
    response::{AppendHeaders, IntoResponse, Response},
};
use cookie::{Cookie, SameSite, time::Duration};
use jobsheet_protocol::{ApiError, paths};
use std::net::{IpAddr, SocketAddr};

const SESSION_COOKIE: &str = "jobsheet_session";
/// Outlives the session, or a phone that stayed offline could not learn that it was revoked.
/// Browsers allow up to 400 days.
const SESSION_COOKIE_MS: i64 = SESSION_MS + REVOKED_MS;
const PASS_COOKIE: &str = "jobsheet_browser";
const PASS_MS: i64 = 365 * DAY_MS;

type SetCookie = (HeaderName, String);

pub struct Caller {
    pub token: Option<String>,
    pub visitor: Visitor,
    /// Whether cookies are marked `Secure`. Some browsers refuse those from http://localhost.
    is_secure: bool,
}

impl FromRequestParts<Server> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self, Error> {
        let peer = ConnectInfo::<SocketAddr>::from_request_parts(parts, server).await;
        let peer = peer.map_err(|_| ApiError::Unavailable)?;
        let (headers, is_behind_proxy) = (&parts.headers, server.config.is_behind_proxy);
        let forwarded = is_behind_proxy.then(|| forwarded_for(headers)).flatten();
        Ok(Self {
            token: cookie(headers, SESSION_COOKIE),
            visitor: Visitor {
                address: forwarded.unwrap_or(peer.ip()),
                pass: cookie(headers, PASS_COOKIE),
            },
            is_secure: server.config.is_https() || !is_for_loopback(headers),
        })
    }
}

impl Caller {
    pub fn keep_session(&self, token: &str) -> SetCookie {
        self.set_cookie(SESSION_COOKIE, token, "/", SESSION_COOKIE_MS)
    }

    pub fn forget_session(&self) -> SetCookie {
        self.set_cookie(SESSION_COOKIE, "", "/", 0)
    }

    pub fn keep_pass(&self, pass: &str) -> SetCookie {
        self.set_cookie(PASS_COOKIE, pass, paths::SESSION, PASS_MS)
    }

    fn set_cookie(&self, name: &str, value: &str, path: &str, life_ms: i64) -> SetCookie {
        let cookie = Cookie::build((name, value))
            .path(path)
            .http_only(true)
            .same_site(SameSite::Strict)
            .secure(self.is_secure)
            .max_age(Duration::milliseconds(life_ms));
        (header::SET_COOKIE, cookie.to_string())
    }
}

/// Gives the handler the caller's [`Session`](sessions::Session), unless they are over their rate,
/// and renews it when due.
pub async fn require_session(
    State(server): State<Server>,
    caller: Caller,
    mut request: Request,
    next: Next,
) -> Result<Response, Error> {
    let now_ms = server.clock.now_ms();
    let token = caller.token.as_deref().ok_or(ApiError::SignedOut)?;
    let session = match sessions::find(&server.store, &secret::digest(token), now_ms).await? {
        Standing::Live(session) => session,
        Standing::Revoked => return Err(ApiError::Revoked.into()),
        Standing::Disabled => return Err(ApiError::Disabled.into()),
        Standing::Ended => return Err(ApiError::SignedOut.into()),
    };
    let user = session.account.person.id;
    let charged = limit::charge(&server, &session.token_hash, Some(user));
    charged.map_err(|retry_after_s| ApiError::RateLimited { retry_after_s })?;
    let is_renewed = sign_in::renew(&server.store, &session, now_ms).await;
    request.extensions_mut().insert(session);
    let cookie = is_renewed.then(|| caller.keep_session(token));
    Ok((AppendHeaders(cookie), next.run(request).await).into_response())
}

fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    let lines = headers.get_all(header::COOKIE).into_iter();
    // Lossy, so that another app's odd cookie on the same host does not hide ours.
    lines
        .flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())).flatten())
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().to_owned())
}

/// The last address is the one that our proxy added. The client can forge any before it.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let line = headers.get_all("x-forwarded-for").into_iter().next_back()?;
    line.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
}
