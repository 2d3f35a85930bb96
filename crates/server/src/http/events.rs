//! The stream of server-sent events.

use crate::{
    Server,
    metrics::OpenStream,
    notices::Cause,
    store::sessions::{self, Session, Standing},
};
use axum::{
    Extension,
    extract::State,
    response::{
        IntoResponse,
        sse::{Event, Sse},
    },
};
use futures::{StreamExt, stream};
use jobsheet_domain::{Audience, UserId};
use std::{
    collections::{HashMap, VecDeque},
    convert::Infallible,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

/// Shorter than the idle time-outs of common proxies and mobile networks.
const KEEP_ALIVE: Duration = Duration::from_secs(20);
/// On each server. One more closes the user's oldest, which is the likeliest to be dead.
const USER_STREAMS: usize = 100;

/// What closes each of a user's streams, oldest first.
#[derive(Clone, Default)]
pub struct Streams(Arc<Mutex<HashMap<UserId, VecDeque<Weak<CancellationToken>>>>>);

impl Streams {
    /// The stream counts until `closer` is dropped.
    fn admit(&self, user: UserId, closer: &Arc<CancellationToken>) {
        let mut users = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let open = users.entry(user).or_default();
        open.retain(|closer| closer.strong_count() > 0);
        open.push_back(Arc::downgrade(closer));
        if open.len() > USER_STREAMS
            && let Some(oldest) = open.pop_front().and_then(|closer| closer.upgrade())
        {
            oldest.cancel();
        }
    }
}

pub async fn stream(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
) -> impl IntoResponse {
    let audience = audience_of(&session);
    let closer = Arc::new(server.stopping.child_token());
    server.streams.admit(session.account.person.id, &closer);
    // Listening starts before the first byte, so a client that syncs on opening misses nothing.
    let listener = Listener {
        notices: server.notices.listen(audience),
        _counted: server.metrics.open_stream(),
        audience,
        token_hash: session.token_hash,
        server,
    };
    let events = stream::iter([Event::default().comment("open")])
        .chain(stream::unfold(Some(listener), async |listener| {
            listener?.next().await
        }))
        .take_until(async move { closer.cancelled().await })
        .map(Ok::<_, Infallible>);
    // Without this header, nginx holds events back until its buffer fills.
    ([("x-accel-buffering", "no")], Sse::new(events))
}

struct Listener {
    server: Server,
    token_hash: String,
    audience: Audience,
    notices: broadcast::Receiver<Cause>,
    _counted: OpenStream,
}

impl Listener {
    /// Checks the session before sending anything, and ends the stream if it cannot be found.
    /// A revoked one gets a last event, so that the app syncs at once and is told why.
    async fn next(mut self) -> Option<(Event, Option<Self>)> {
        let mut event = match tokio::time::timeout(KEEP_ALIVE, self.notices.recv()).await {
            Ok(Ok(cause)) => change(cause),
            Ok(Err(_fell_behind)) => change(None),
            Err(_quiet) => Event::default().comment("keep-alive"),
        };
        let now_ms = self.server.clock.now_ms();
        let standing = sessions::find(&self.server.store, &self.token_hash, now_ms).await;
        let audience = match standing.ok()? {
            Standing::Live(session) => audience_of(&session),
            Standing::Revoked | Standing::Disabled => return Some((change(None), None)),
            Standing::Ended => return None,
        };
        if audience != self.audience {
            self.audience = audience;
            self.notices = self.server.notices.listen(audience);
            event = change(None);
        }
        Some((event, Some(self)))
    }
}

fn change(cause: Cause) -> Event {
    Event::default().data(cause.map_or_else(|| "*".to_owned(), |device| device.to_string()))
}

fn audience_of(session: &Session) -> Audience {
    let person = &session.account.person;
    Audience::of(person.id, person.role)
}
