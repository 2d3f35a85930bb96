//! Accepting connections. `axum::serve` would do, but it waits for ever for a request's head.

use super::{Tls, conversation::converse};
use axum::{Extension, Router, extract::ConnectInfo, serve::Listener};
use hyper_util::service::TowerToHyperService;
use std::{pin::pin, time::Duration};
use tokio::{net::TcpListener, sync::watch};
use tokio_util::either::Either;
use tower::Layer;

/// How long requests in progress get to finish. One that is cut off is simply sent again.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(3);

pub async fn accept_until(
    stop: impl Future<Output = ()>,
    mut listener: TcpListener,
    tls: Option<Tls>,
    app: Router,
) {
    let (connections, _) = watch::channel(());
    let mut stop = pin!(stop);
    loop {
        let (socket, peer) = tokio::select! {
            // Unlike the listener's own method, this one rides out a shortage of descriptors.
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        if let Err(error) = socket.set_nodelay(true) {
            tracing::debug!(%error, "cannot turn off Nagle's algorithm");
        }
        let service = TowerToHyperService::new(Extension(ConnectInfo(peer)).layer(app.clone()));
        let (stopping, tls) = (connections.subscribe(), tls.clone());
        // The handshake too, so that a slow one keeps no one else waiting.
        tokio::spawn(async move {
            let stream = match tls {
                // Boxed, or every connection would have room for both, for as long as it is open.
                Some(tls) => match Box::pin(tls.accept(socket)).await {
                    Ok(stream) => Either::Left(Box::new(stream)),
                    Err(error) => return tracing::debug!(%error, "a TLS handshake failed"),
                },
                None => Either::Right(socket),
            };
            converse(stream, service, stopping).await;
        });
    }
    drop(listener);
    connections.send_replace(());
    let finished = tokio::time::timeout(SHUTDOWN_GRACE, connections.closed());
    if finished.await.is_err() {
        tracing::warn!("cut off requests that were still in progress");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::{io::AsyncReadExt, net::TcpStream};

    #[tokio::test(start_paused = true)]
    async fn connection_that_sends_no_request_is_closed() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(accept_until(
            std::future::pending(),
            listener,
            None,
            Router::new(),
        ));
        let mut client = TcpStream::connect(address).await.unwrap();
        assert_eq!(client.read(&mut [0]).await.unwrap(), 0);
    }
}
