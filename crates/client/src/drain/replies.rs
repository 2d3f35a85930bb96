//! The replies in one response: a single one, or a stream of pages.

use crate::{
    SyncFailure,
    ports::{Response, Transport},
};
use futures::{
    StreamExt,
    future::{Either, select},
    stream::{self, LocalBoxStream},
};
use jobsheet_domain::DeviceId;
use jobsheet_protocol::{SyncReply, pages};
use std::pin::pin;

/// Settled together. More would keep the screen from answering.
const JOINED_PAGES: usize = 8;

pub(super) struct Replies {
    device: DeviceId,
    chunks: LocalBoxStream<'static, Vec<u8>>,
    unread: Vec<u8>,
}

impl Replies {
    /// Gives the first reply to `device`, and where any more will come from.
    pub async fn open(
        response: Option<Response>,
        device: DeviceId,
    ) -> Result<(SyncReply, Self), SyncFailure> {
        let mut rest = Self {
            device,
            chunks: stream::empty().boxed_local(),
            unread: Vec::new(),
        };
        let first = match response.ok_or(SyncFailure::Unreachable)? {
            Response::Whole(answer) => answer.into_reply(device)?,
            Response::Pages(chunks) => {
                rest.chunks = chunks.fuse().boxed_local();
                // By itself, as it has today's jobs.
                rest.page().await.ok_or(SyncFailure::Unreachable)?
            }
        };
        Ok((first, rest))
    }

    /// A pack is rewritten for each commit that adds to it, so pages that come close together
    /// become one.
    pub async fn next(&mut self, transport: &impl Transport) -> Option<SyncReply> {
        let mut reply = self.page().await?;
        let mut patience = pin!(transport.linger());
        for _ in 1..JOINED_PAGES {
            match select(pin!(self.page()), &mut patience).await {
                Either::Left((Some(later), _)) => reply = reply.followed_by(later),
                _ => break,
            }
        }
        Some(reply)
    }

    /// `None` once the stream has ended, or is no longer ours. Dropping it part-way loses nothing.
    async fn page(&mut self) -> Option<SyncReply> {
        loop {
            match pages::take_first(&mut self.unread) {
                Ok(Some(reply)) if reply.device == self.device => return Some(reply),
                Ok(None) => self.unread.extend(self.chunks.next().await?),
                _ => {
                    (self.chunks, self.unread) = (stream::empty().boxed_local(), Vec::new());
                    return None;
                }
            }
        }
    }
}
