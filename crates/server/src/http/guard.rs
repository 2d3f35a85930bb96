//! What is checked on the way in, and added on the way out.

use super::v1::{self, Problem};
use crate::{Error, Server, policy::is_loopback_host};
use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, header, uri::Authority},
    middleware::Next,
    response::{AppendHeaders, IntoResponse, Response},
};
use jobsheet_protocol::{ApiError, CSRF_HEADER, ORIGIN_HEADER, paths};
use std::time::Instant;

const NO_STORE: (HeaderName, &str) = (header::CACHE_CONTROL, "no-store");

const SECURITY_HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
         img-src 'self' blob: data:; connect-src 'self'; manifest-src 'self'; worker-src 'self'; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

/// A year, and for this host alone.
const HSTS: (&str, &str) = ("strict-transport-security", "max-age=31536000");

pub async fn add_security_headers(
    State(server): State<Server>,
    request: Request,
    next: Next,
) -> Response {
    // A browser applies it to every port, so on localhost it would break other programs.
    let is_strict = server.config.is_https() && !is_for_loopback(request.headers());
    let mut response = next.run(request).await;
    for (name, value) in SECURITY_HEADERS
        .into_iter()
        .chain(is_strict.then_some(HSTS))
    {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}

/// The app compares it with its own. A redirect from here would strand whatever is queued there.
pub async fn name_public_origin(
    State(server): State<Server>,
    request: Request,
    next: Next,
) -> Response {
    let origin = server.config.policy.public_origin.as_ref();
    let header = origin.map(|origin| (ORIGIN_HEADER, origin.to_string()));
    (AppendHeaders(header), next.run(request).await).into_response()
}

/// Listening on loopback is not enough: a web page can point its own name at 127.0.0.1.
pub async fn keep_demo_local(
    State(server): State<Server>,
    request: Request,
    next: Next,
) -> Response {
    if server.config.is_demo && !is_for_loopback(request.headers()) {
        let refusal = match request.uri().path().starts_with(v1::ROOT) {
            true => Problem::Forbidden("the demo answers only as localhost").into_response(),
            false => Error::from(ApiError::CrossSite).into_response(),
        };
        return ([NO_STORE], refusal).into_response();
    }
    next.run(request).await
}

/// `Origin` is not compared with `Host`, as proxies rewrite one and not the other.
pub fn is_from_elsewhere(headers: &HeaderMap) -> bool {
    let site = headers.get("sec-fetch-site");
    site.is_some_and(|site| site != "same-origin" && site != "none")
}

pub async fn refuse_cross_site(request: Request, next: Next) -> Result<Response, Error> {
    let headers = request.headers();
    if is_from_elsewhere(headers)
        || !(request.method().is_safe() || headers.contains_key(CSRF_HEADER))
    {
        return Err(ApiError::CrossSite.into());
    }
    Ok(next.run(request).await)
}

pub async fn log_and_forbid_caching(request: Request, next: Next) -> Response {
    let (started, method) = (Instant::now(), request.method().clone());
    // Only a route's pattern is logged: the path itself may be a stranger's text.
    let known = [
        paths::WELCOME,
        paths::SESSION,
        paths::SETUP,
        paths::SYNC,
        paths::EVENTS,
        paths::IMAGE,
        paths::JOIN,
        paths::INVITATIONS,
        paths::ACCESS,
        paths::UNSENT,
    ];
    let route: Option<MatchedPath> = request.extensions().get().cloned();
    let path = route.as_ref().map(MatchedPath::as_str);
    let path = path.filter(|path| known.contains(path) || path.starts_with(v1::ROOT));
    let response = next.run(request).await;
    if let Some(path) = path {
        let status = response.status().as_u16();
        let elapsed_ms = started.elapsed().as_millis() as u64;
        tracing::info!(%method, path, status, elapsed_ms, "request");
    }
    ([NO_STORE], response).into_response()
}

/// Whether the browser believes that it is talking to its own machine.
pub fn is_for_loopback(headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST);
    let Some(Ok(authority)) = host.map(|host| Authority::try_from(host.as_bytes())) else {
        return false;
    };
    is_loopback_host(authority.host())
}
