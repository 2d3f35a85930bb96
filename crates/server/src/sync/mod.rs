//! The sync exchange: admit the request, commit its intents, and reply from one snapshot.

mod cursor;
mod echo;
mod health;
mod held;
mod later;
mod photos;
mod pull;
mod receipts;
mod recognise;
mod voucher;

pub use held::confirm;
pub use later::Later;

use crate::{
    Error,
    accounts::restore,
    commit::{Author, Submission, commit},
    images::Images,
    store::{
        self, Connection, Store,
        devices::{self, Device},
        history,
        lineage::{self, Lineage},
        sessions::{self, Session},
        users,
    },
};
use cursor::Bookmark;
use jobsheet_domain::FirmId;
use jobsheet_protocol::{ApiError, SyncReply, SyncRequest, WIRE_VERSION, limits};
use pull::Pull;
use receipts::Receipts;
use recognise::{Verdict, recognise};
use serde_json::value::RawValue;
use std::mem::take;
use voucher::Voucher;

/// Of each text in a panic report.
const PANIC_TEXT_CHARS: usize = 200;

/// A reply whose jobs and records are the stored documents, undecoded.
pub type Reply = SyncReply<Box<RawValue>, Box<RawValue>>;

/// Also gives the source of any further pages, if the device need not ask for them.
pub async fn exchange(
    store: &Store,
    images: &Images,
    firm: FirmId,
    session: &Session,
    request: SyncRequest,
    now_ms: i64,
) -> Result<(Reply, Option<Later>), Error> {
    let user = session.account.person.id;
    if (request.firm, request.user) != (firm, user) {
        return Err(ApiError::WrongIdentity.into());
    }
    check_limits(&request)?;
    let lineage = lineage::get(&mut *store.reader().await?).await?;
    let (mut device, bookmark) = admit(store, &lineage, &request, now_ms).await?;
    let mut place = bookmark.and_then(|bookmark| bookmark.place);
    sessions::tie(store, &session.token_hash, device.id).await?;
    log_panics(&request);
    let held = held::proven_by(bookmark, &device);
    held::record(store, &mut device, held, now_ms).await;

    let author = Author {
        user,
        device: device.id,
    };
    // Apart, so that a withdrawal that cannot be stored holds up no intent. It gets no receipt.
    let withdrawals = Vec::from_iter(request.withdrawals.into_iter().map(Submission::Withdrawal));
    let mut outcomes = commit(store, author, &withdrawals, now_ms).await;
    let has_doubts = !withdrawals.is_empty() || !request.awaiting.is_empty();
    let mut batch = withdrawals;
    batch.truncate(outcomes.len());
    batch.extend(request.intents.into_iter().map(Submission::from));
    let intents = &batch[outcomes.len()..];
    let blocked = photos::first_unproven(store, images, intents).await?;
    let ready = &intents[..blocked.map_or(intents.len(), |(at, _)| at)];
    outcomes.extend(commit(store, author, ready, now_ms).await);

    let mut snapshot = store.snapshot().await?;
    let db = &mut *snapshot;
    let head = history::head(db).await?;
    let mut receipts = Receipts::gather(db, user, &batch, outcomes, &request.awaiting).await?;
    let answered = receipts.intent_count();
    let audience = users::audience(db, user).await?;
    // Even with no pull: the device keeps what it does in this scope, and the role may change back.
    place = place.filter(|place| place.is_for(audience));
    let mut changes = None;
    if !request.push_only && request.wire == WIRE_VERSION {
        let pull = Pull {
            audience,
            db,
            head: &head,
            now_ms,
        };
        let (mut page, next) = pull.changes(place, take(&mut receipts.units)).await?;
        if request.compact {
            echo::omit(&mut page.jobs, user, &batch, &receipts.list);
        }
        (changes, place) = (Some(page), Some(next));
    }
    let next = Bookmark {
        head: head.mark,
        place,
    };
    let bare = bare_reply(db, &lineage, &device, next, now_ms).await?;
    // Do not keep a reader from others while queueing for the writer.
    drop(snapshot);
    if let Some(report) = &request.health {
        health::record(store, &device, report, answered, now_ms).await;
    }
    let applied = request.compact.then(|| receipts.take_applied(&batch));
    let reply = SyncReply {
        applied: applied.unwrap_or(0),
        receipts: receipts.list,
        stall: receipts.stall.map(|stall| match blocked {
            Some((_, blocked)) if blocked.id == stall.id => blocked,
            _ => stall,
        }),
        changes,
        ..bare
    };
    let later = (!has_doubts && reply.stall.is_none()).then(|| Later {
        device,
        token_hash: session.token_hash.clone(),
    });
    Ok((reply, later))
}

/// A reply that takes `device` to `next`, as yet with no receipts or changes.
async fn bare_reply(
    db: &mut Connection,
    lineage: &Lineage,
    device: &Device,
    next: Bookmark,
    now_ms: i64,
) -> store::Result<Reply> {
    let next_held = held::proven_by(Some(next), device);
    Ok(SyncReply {
        device: device.id,
        server_ms: now_ms,
        cursor: Voucher::attach(lineage, now_ms, next.head, &next.encode()),
        applied: 0,
        receipts: Vec::new(),
        stall: None,
        changes: None,
        wire: WIRE_VERSION,
        wants_confirmation: held::is_news(db, device, next_held).await?,
    })
}

fn check_limits(request: &SyncRequest) -> Result<(), ApiError> {
    for (items, max_items) in [
        (request.intents.len(), limits::BATCH_INTENTS),
        (request.awaiting.len(), limits::AWAITED_INTENTS),
        (request.withdrawals.len(), limits::AWAITED_INTENTS),
    ] {
        if items > max_items {
            return Err(ApiError::BatchTooLarge { max_items });
        }
    }
    let max_bytes = limits::INTENT_BYTES;
    let mut actions = request.intents.iter().map(|intent| intent.action.get());
    if actions.any(|action| action.len() > max_bytes) {
        return Err(ApiError::IntentTooLarge { max_bytes });
    }
    Ok(())
}

/// Checks the cursor and the device, and returns the device with its bookmark, unless it is to refill.
async fn admit(
    store: &Store,
    lineage: &Lineage,
    request: &SyncRequest,
    now_ms: i64,
) -> Result<(Device, Option<Bookmark>), Error> {
    let mut db = store.reader().await?;
    let mut bookmark = None;
    if let Some(cursor) = &request.cursor {
        match recognise(&mut db, lineage, cursor).await? {
            Verdict::Known(known) => bookmark = (!request.refill).then_some(known),
            Verdict::Unknown => return Err(ApiError::UnknownCursor.into()),
            Verdict::Lost(loss) => {
                drop(db);
                restore::notice_loss(store, loss, now_ms).await?;
                return Err(ApiError::UnknownCursor.into());
            }
        }
    }
    let mut device = devices::find(&mut db, request.device).await?;
    // Do not keep a reader from others while queueing for the writer.
    drop(db);
    if device.is_none() {
        device = devices::claim(store, request.device, request.user, now_ms).await?;
    }
    let device = device.filter(|device| device.owner == request.user);
    Ok((device.ok_or(ApiError::WrongIdentity)?, bookmark))
}

/// Too many or too long is cut short, not refused: a report must never hold up an outbox.
fn log_panics(request: &SyncRequest) {
    let clip = |text: &str| text.chars().take(PANIC_TEXT_CHARS).collect::<String>();
    for report in request.panics.iter().take(limits::PANIC_REPORTS) {
        tracing::warn!(
            device = %request.device,
            queue_depth = report.queue_depth,
            location = clip(&report.location),
            app_version = clip(&report.app_version),
            at_ms = report.at_ms,
            "the app panicked",
        );
    }
}
