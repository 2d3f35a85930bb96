//! The life of a serving process: listen, announce, and shut down when told to.

use crate::{Clock, Config, Server};
use anyhow::{Context, ensure};
use axum::{Router, serve::ListenerExt};
use std::{io, net::SocketAddr, time::Duration};
use tokio::net::TcpListener;

/// How long requests in progress get to finish. One that is cut off is simply sent again.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(3);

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

    let listener = listener.tap_io(|socket| {
        if let Err(error) = socket.set_nodelay(true) {
            tracing::debug!(%error, "cannot turn off Nagle's algorithm");
        }
    });
    let service = server.router(app);
    let service = service.into_make_service_with_connect_info::<SocketAddr>();
    let serving = axum::serve(listener, service)
        .with_graceful_shutdown(server.stopping.clone().cancelled_owned());
    let out_of_grace = async {
        told_to_stop.await;
        server.stop();
        tokio::time::sleep(SHUTDOWN_GRACE).await;
    };
    tokio::select! {
        served = serving => served?,
        () = out_of_grace => tracing::warn!("cut off requests that were still in progress"),
    }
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
