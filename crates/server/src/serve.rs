//! The life of a serving process: listen, announce, and shut down when told to.

use crate::{
    Clock, Config, Server,
    http::{self, Tls},
};
use anyhow::{Context, ensure};
use axum::Router;
use std::{io, net::SocketAddr};
use tokio::net::TcpListener;

pub struct Listeners {
    pub app: SocketAddr,
    pub tls: Option<Tls>,
    pub metrics: Option<SocketAddr>,
}

pub async fn serve(config: Config, listeners: Listeners, app: Router) -> anyhow::Result<()> {
    let (listen, origin) = (listeners.app, config.policy.public_origin.clone());
    ensure!(
        !config.is_demo || listen.ip().is_loopback(),
        "the demo's passwords are public, so it listens only on a loopback address, not {listen}"
    );
    ensure!(
        !config.is_demo || origin.as_ref().is_none_or(|origin| origin.is_loopback),
        "the demo answers only as localhost, so no other public origin could be opened"
    );
    // Each device holds two connections, and the usual soft limit is 1,024 files.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
    let listener = bind(listen).await?;
    let address = listener.local_addr()?;
    let metrics = match listeners.metrics {
        Some(address) => Some(bind(address).await?),
        None => None,
    };
    let server = Server::open(config, Clock::system()).await?;
    // Before the announcement, as whoever reads it may signal at once.
    let told_to_stop = stop_signal()?;

    let scheme = listeners.tls.as_ref().map_or("http", |_| "https");
    let own = format!("{scheme}://{address}");
    if let Some(token) = server.setup_token() {
        let origin = origin.map_or_else(|| own.clone(), |origin| origin.to_string());
        println!("Create the first admin at {origin}/setup#{token}");
    }
    if let Some(listener) = metrics {
        println!("Metrics at http://{}/metrics", listener.local_addr()?);
        let (stop, router) = (server.stopping.clone(), server.metrics_router());
        tokio::spawn(http::accept_until(
            stop.cancelled_owned(),
            listener,
            None,
            router,
        ));
    }
    println!("Listening on {own}");
    tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening");

    let stop = async {
        told_to_stop.await;
        server.stop();
    };
    http::accept_until(stop, listener, listeners.tls, server.router(app)).await;
    server.close().await;
    tracing::info!("stopped");
    Ok(())
}

async fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener.with_context(|| format!("cannot listen on {address}"))
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
