//! The replies in one response: a single one, or a stream of pages.

use crate::{SyncFailure, ports::Response};
use futures::{
    FutureExt, StreamExt,
    stream::{self, LocalBoxStream},
};
use jobsheet_domain::DeviceId;
use jobsheet_protocol::{SyncReply, pages};

/// Settled together if they are waiting. More would keep the screen from answering.
const JOINED_PAGES: usize = 4;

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

    /// A pack is rewritten for each commit that adds to it, so pages that wait become one.
    pub async fn next(&mut self) -> Option<SyncReply> {
        let mut reply = self.page().await?;
        for _ in 1..JOINED_PAGES {
            match self.page().now_or_never().flatten() {
                Some(later) => reply = reply.followed_by(later),
                None => break,
            }
        }
        Some(reply)
    }

    /// `None` once the stream has ended, or is no longer ours.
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
