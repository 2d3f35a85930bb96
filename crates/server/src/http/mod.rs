//! Routes, and the layers around them.

mod account;
mod admin;
mod body;
mod budget;
mod caller;
mod connections;
mod conversation;
mod delivery;
mod events;
mod firm;
mod guard;
mod images;
mod limit;
pub mod metrics;
mod refusal;
mod role;
mod sync;
mod tls;
mod v1;

pub use budget::Budgets;
pub use connections::accept_until;
pub use events::Streams;
pub use tls::{Tls, TlsFiles};

use crate::{Error, Server, store::history};
use axum::{
    Router,
    extract::State,
    middleware::{from_fn, from_fn_with_state},
    routing::{any, get, post, put},
};
use jobsheet_protocol::{ApiError, paths};
use tower_http::{CompressionLevel, compression::CompressionLayer};

/// Most of gzip's saving for a fraction of its time.
const GZIP_LEVEL: i32 = 3;

pub fn router(server: &Server, app: Router) -> Router {
    api(server)
        .fallback_service(app)
        .layer(from_fn_with_state(server.clone(), guard::keep_demo_local))
        .layer(from_fn_with_state(
            server.clone(),
            guard::add_security_headers,
        ))
        .layer(from_fn_with_state(server.clone(), metrics::count))
}

fn api(server: &Server) -> Router {
    let signed_in = Router::new()
        .route(paths::SESSION, get(account::profile))
        .route(paths::PASSWORD, put(account::change_password))
        .route(paths::SYNC, post(sync::exchange).layer(sync::compression()))
        .route(paths::EVENTS, get(events::stream))
        .route(paths::IMAGE, get(images::download).put(images::upload))
        .merge(delivery::routes())
        .merge(admin::routes())
        .route_layer(from_fn_with_state(server.clone(), caller::require_session))
        .route_layer(from_fn_with_state(server.clone(), firm::refuse_other_firms));
    let session = post(account::sign_in).delete(account::sign_out);
    Router::new()
        .route("/healthz", get(health))
        .route(paths::WELCOME, get(account::welcome))
        .route(paths::SETUP, post(account::set_up))
        .route(paths::JOIN, post(account::join))
        .route(paths::SESSION, session)
        .merge(signed_in)
        .route("/api", any(not_found))
        .route("/api/", any(not_found))
        .route("/api/{*unknown}", any(not_found))
        .method_not_allowed_fallback(not_found)
        .layer(from_fn(guard::refuse_cross_site))
        // Outside that guard, as no cookie can write there.
        .merge(v1::router(server))
        // Its default predicate leaves event streams and images alone.
        .layer(
            CompressionLayer::new()
                .no_br()
                .quality(CompressionLevel::Precise(GZIP_LEVEL)),
        )
        .layer(from_fn(guard::log_and_forbid_caching))
        .layer(from_fn_with_state(
            server.clone(),
            guard::name_public_origin,
        ))
        .with_state(server.clone())
}

async fn health(State(server): State<Server>) -> Result<&'static str, Error> {
    history::head(&mut *server.store.reader().await?).await?;
    Ok("ok\n")
}

async fn not_found() -> Error {
    ApiError::NotFound.into()
}
