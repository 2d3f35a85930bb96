//! A server in a process of its own, which a [`Device`] can reach.

use crate::support::*;
use axum::{
    Router,
    body::{Body, to_bytes},
    extract::Request,
    http::header::CACHE_CONTROL,
    response::{IntoResponse, Response},
};
use jobsheet_protocol::ApiError;
use std::{process::Command, sync::Mutex};

pub const SERVE: &str = "serve --log-level warn";

/// Dropping it is a SIGKILL.
pub struct Node {
    pub process: Process,
    pub link: Link,
}

impl Node {
    pub async fn start(command: Command) -> Self {
        let process = tokio::task::spawn_blocking(|| Process::run(command));
        let process = process.await.unwrap();
        let url = process.url.clone();
        let proxy = Router::new().fallback(move |request| forward(url, request));
        let link = Mutex::new(proxy).into();
        Self { process, link }
    }
}

/// As a load balancer would, answering for a server that has gone.
async fn forward(url: String, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    head.uri = format!("{url}{}", head.uri).parse().unwrap();
    let body = to_bytes(body, usize::MAX).await.unwrap().to_vec();
    let exchange = tokio::task::spawn_blocking(move || {
        let agent = ureq::Agent::config_builder().http_status_as_error(false);
        let agent = ureq::Agent::from(agent.proxy(None).build());
        let (head, mut body) = agent.run(Request::from_parts(head, body))?.into_parts();
        Ok::<_, ureq::Error>(Response::from_parts(head, Body::from(body.read_to_vec()?)))
    });
    exchange.await.unwrap().unwrap_or_else(|_| {
        let refusal = jobsheet::Error::from(ApiError::Unavailable);
        ([(CACHE_CONTROL, "no-store")], refusal).into_response()
    })
}

/// Runs a command to its end, as [`jobsheet`] does.
pub async fn finish(mut command: Command) -> Result<String, String> {
    let output = tokio::task::spawn_blocking(move || command.output());
    let output = output.await.unwrap().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}
