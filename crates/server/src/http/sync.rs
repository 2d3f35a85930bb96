//! `POST /api/sync`, whose large replies are a stream of [pages].

use super::{body::SyncBody, budget::Claim};
use crate::{
    Error, Server,
    store::sessions::Session,
    sync::{self, Later, Reply},
};
use axum::{
    Extension, Json,
    body::Body,
    extract::State,
    http::{Extensions, HeaderMap, StatusCode, Version, header},
    response::{IntoResponse, Response},
};
use futures::{TryStreamExt, stream};
use jobsheet_protocol::{Cursor, limits, pages};
use std::sync::Arc;
use tower_http::{
    CompressionLevel,
    compression::{CompressionLayer, Predicate},
};

/// Unlike gzip, it finds an id again in a column that is far away. Level 4 takes twice as long,
/// to save 6%.
const BROTLI_LEVEL: i32 = 3;
/// What a stream holds while it waits for its reader: two pages, and Brotli's window.
const STREAM_BYTES: usize = 16 << 20;

pub async fn exchange(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
    SyncBody(request, claim): SyncBody,
) -> Result<Response, Error> {
    let (now_ms, is_compact) = (server.clock.now_ms(), request.compact);
    let user = session.account.person.id;
    let own = server.clone();
    // In a task of its own, so that a client hanging up cannot cut a commit short.
    let task = tokio::spawn(async move {
        let (_claim, Server { store, images, .. }) = (claim, &own);
        sync::exchange(store, images, own.firm, &session, request, now_ms).await
    });
    let (reply, later) = task.await??;
    let is_large = (reply.changes.as_ref())
        .is_some_and(|it| it.more || it.jobs.len() + it.records.len() > limits::JSON_UNITS);
    if !(is_compact && is_large) {
        return Ok(Json(reply).into_response());
    }
    let mut share = server.budgets.streams.claim(user);
    let source = Source {
        server,
        // With no room, the device asks for each page.
        later: later.filter(|_| share.grow_to(STREAM_BYTES)).map(Arc::new),
        _share: share,
        next: Some(Next::Read(Ok(reply))),
        pages: 0,
    };
    let frames = stream::try_unfold(source, Source::frame);
    let frames = frames.inspect_err(|error| tracing::error!(%error, "cannot send a page"));
    let content_type = [(header::CONTENT_TYPE, pages::CONTENT_TYPE)];
    Ok((content_type, Body::from_stream(frames)).into_response())
}

pub fn compression() -> CompressionLayer<impl Predicate> {
    let is_pages = |_: StatusCode, _: Version, headers: &HeaderMap, _: &Extensions| {
        (headers.get(header::CONTENT_TYPE)).is_some_and(|it| it == pages::CONTENT_TYPE)
    };
    let level = CompressionLevel::Precise(BROTLI_LEVEL);
    let layer = CompressionLayer::new().no_gzip().quality(level);
    layer.compress_when(is_pages)
}

/// Keeps at most one page ahead of what the connection has room for.
struct Source {
    server: Server,
    later: Option<Arc<Later>>,
    _share: Claim,
    next: Option<Next>,
    pages: usize,
}

enum Next {
    /// A failure ends the stream only when its turn comes.
    Read(anyhow::Result<Reply>),
    After(Cursor),
}

impl Source {
    async fn frame(mut self) -> anyhow::Result<Option<(Vec<u8>, Self)>> {
        let reply = match self.next.take() {
            Some(Next::Read(reply)) => Some(reply?),
            Some(Next::After(cursor)) => self.read(cursor).await?,
            None => None,
        };
        let Some(reply) = reply else { return Ok(None) };
        let has_more = reply.changes.as_ref().is_some_and(|it| it.more);
        let cursor = has_more.then(|| reply.cursor.clone());
        self.pages += 1;
        let frame = tokio::task::spawn_blocking(|| encode(reply));
        self.next = match cursor {
            // The first has today's jobs, and waits for nothing.
            Some(cursor) if self.pages == 1 => Some(Next::After(cursor)),
            Some(cursor) => self.read(cursor).await.transpose().map(Next::Read),
            None => None,
        };
        Ok(Some((frame.await??, self)))
    }

    async fn read(&self, cursor: Cursor) -> anyhow::Result<Option<Reply>> {
        let has_room = self.pages < limits::STREAMED_PAGES;
        let Some(later) = self.later.clone().filter(|_| has_room) else {
            return Ok(None);
        };
        let (server, now_ms) = (self.server.clone(), self.server.clock.now_ms());
        // In a task of its own, as the last page is sent only once this one has to wait.
        let page = async move { later.page(&server.store, &cursor, now_ms).await };
        Ok(tokio::spawn(page).await??)
    }
}

/// The decoder's message is left out, as it may quote a customer.
fn encode(reply: Reply) -> anyhow::Result<Vec<u8>> {
    let reply = reply.try_map(
        |job| serde_json::from_str(job.get()),
        |record| serde_json::from_str(record.get()),
    );
    let reply = reply.map_err(|_| anyhow::anyhow!("a stored unit is unreadable"))?;
    Ok(pages::encode(reply))
}
