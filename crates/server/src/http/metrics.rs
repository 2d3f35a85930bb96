//! Counting requests, and the listener that Prometheus reads.

use crate::Server;
use axum::{
    Router,
    extract::{MatchedPath, Request, State},
    http::{StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
    routing::get,
};
use std::time::Instant;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const METHODS: [&str; 5] = ["GET", "HEAD", "POST", "PUT", "DELETE"];

pub fn router(server: &Server) -> Router {
    let routes = Router::new().route("/metrics", get(scrape));
    routes.with_state(server.clone())
}

async fn scrape(State(server): State<Server>) -> Result<Response, StatusCode> {
    let text = server.metrics.scrape(&server.store, server.clock.now_ms());
    let text = text.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], text).into_response())
}

/// A stranger chooses the path and the method, so neither becomes a label as it is.
pub async fn count(State(server): State<Server>, request: Request, next: Next) -> Response {
    let method = METHODS.into_iter().find(|it| request.method() == *it);
    let route: Option<MatchedPath> = request.extensions().get().cloned();
    let started = Instant::now();
    let response = next.run(request).await;
    server.metrics.count_request(
        route.as_ref().map_or("app", MatchedPath::as_str),
        method.unwrap_or("other"),
        response.status().as_u16(),
        started.elapsed(),
    );
    response
}
