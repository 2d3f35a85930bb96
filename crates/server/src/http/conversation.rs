//! The requests on one connection. Between them it rests, without hyper's buffers: those take about
//! 30 kB, and each of thousands of devices keeps a connection open from one sync to the next.

use axum::{
    body::Body,
    http::{Request, Response},
};
use hyper::{body::Incoming, server::conn::http1, service::Service};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::{convert::Infallible, io::Cursor, time::Duration};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, join, split},
    sync::watch,
    time::timeout,
};

/// Also ends an idle connection, such as one from a phone that lost its signal. It is longer than
/// proxies keep theirs, so that none reuses a connection just as it closes.
const HEAD_TIMEOUT: Duration = Duration::from_secs(150);
const REST_AFTER: Duration = Duration::from_secs(1);
/// A connection keeps the buffer that its largest upload grew. This also limits a request's head.
const BUFFER_BYTES: usize = 64 << 10;

/// Once `stopping` changes, it ends as soon as no request is in progress.
pub async fn converse<S>(
    stream: impl AsyncRead + AsyncWrite,
    service: S,
    mut stopping: watch::Receiver<()>,
) where
    S: Service<Request<Incoming>, Response = Response<Body>, Error = Infallible> + Clone + Unpin,
{
    let (mut reader, mut writer) = split(stream);
    let mut unread = Vec::new();
    loop {
        // A head that is on its way has all its time, and its connection does not rest again.
        let may_rest = unread.is_empty();
        if may_rest {
            let first = tokio::select! {
                first = timeout(HEAD_TIMEOUT, reader.read_u8()) => first,
                _ = stopping.changed() => return,
            };
            let Ok(Ok(first)) = first else { return };
            unread.push(first);
        }
        let io = TokioIo::new(join(Cursor::new(unread).chain(&mut reader), &mut writer));
        let mut connection = Box::new(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(if may_rest { REST_AFTER } else { HEAD_TIMEOUT })
                .max_buf_size(BUFFER_BYTES)
                .serve_connection(io, service.clone()),
        );
        let ended = tokio::select! {
            ended = &mut connection => ended,
            _ = stopping.changed() => {
                Pin::new(&mut *connection).graceful_shutdown();
                return drop(connection.await);
            }
        };
        // The time-out runs only between requests, once the last reply has been sent.
        if !(may_rest && ended.is_err_and(|error| error.is_timeout())) {
            return;
        }
        unread = connection.into_parts().read_buf.to_vec();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use axum::Router;
    use hyper_util::service::TowerToHyperService;
    use tokio::{
        io::{AsyncWriteExt, duplex},
        time::sleep,
    };

    const REQUEST: &[u8] = b"POST / HTTP/1.1\r\nhost: localhost\r\ncontent-length: 2\r\n\r\nhi";

    #[tokio::test(start_paused = true)]
    async fn pause_anywhere_in_a_request_or_its_reply_loses_nothing() {
        let app = Router::new().fallback(async |body: String| body.repeat(500) + "$");
        let ((mut client, server), (_stop, stopping)) = (duplex(128), watch::channel(()));
        tokio::spawn(converse(server, TowerToHyperService::new(app), stopping));
        // Before a request, in its body, and in its head.
        for at in [0, 0, REQUEST.len() - 1, 0, 10, 0] {
            client.write_all(&REQUEST[..at]).await.unwrap();
            sleep(REST_AFTER * 3).await;
            client.write_all(&REQUEST[at..]).await.unwrap();
            sleep(REST_AFTER * 3).await;
            let mut reply = String::new();
            while !reply.ends_with('$') {
                reply.push(client.read_u8().await.unwrap().into());
            }
            assert!(reply.starts_with("HTTP/1.1 200") && reply.contains(&"hi".repeat(500)));
        }
        assert!(client.read_u8().await.is_err(), "it closes in the end");
    }
}
