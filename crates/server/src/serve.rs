//! The life of a serving process: listen, announce, and shut down when told to.

use crate::{Clock, Config, Server, http};
use anyhow::{Context, ensure};
use axum::Router;
use std::{io, net::SocketAddr};
use tokio::net::TcpListener;

pub async fn serve(config: Config, listen: SocketAddr, app: Router) -> anyhow::Result<()> {
    ensure!(
        !config.is_demo || listen.ip().is_loopback(),
        "the demo's passwords are public, so it listens only on a loopback address, not {listen}"
    );
    let listener = TcpListener::bind(listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {listen}"))?;
    let address = listener.local_addr()?;
    let server = Server::open(config, Clock::system()).await?;
    // Before the announcement, as whoever reads it may signal at once.
    let told_to_stop = stop_signal()?;

    if let Some(token) = server.setup_token() {
        println!("Create the first admin at http://{address}/setup#{token}");
    }
    println!("Listening on http://{address}");
    tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening");

    let stop = async {
        told_to_stop.await;
        server.stop();
    };
    http::accept_until(stop, listener, server.router(app)).await;
    server.close().await;
    tracing::info!("stopped");
    Ok(())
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
