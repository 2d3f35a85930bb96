//! The built app, served over HTTP.
//!
//! A release build embeds the app, which the build script has Trunk make. A debug build reads
//! `dist/` on each request, so it compiles with no wasm tools and follows `trunk build`.

mod encoding;
mod respond;

use axum::{
    Router,
    http::{HeaderMap, Uri},
    routing::get,
};

#[derive(rust_embed::Embed)]
#[folder = "$APP_FOLDER"]
#[allow_missing = true]
struct App;

/// Answers every path that has no route of its own: it is a fallback, so merge it last.
pub fn router() -> Router {
    Router::new().fallback(get(async |uri: Uri, headers: HeaderMap| {
        respond::respond::<App>(uri.path(), &headers)
    }))
}
