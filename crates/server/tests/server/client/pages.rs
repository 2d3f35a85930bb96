//! Large replies, which come as a stream of pages.

use super::{
    link::Fault,
    memory::{MemoryStore, Still},
    tab::Tab,
};
use crate::support::{Device, Firm, START_MS, assign, new_job, note};
use axum::body::BodyDataStream;
use futures::{StreamExt, stream};
use jobsheet_client::{
    Next, SyncFailure,
    ports::{Environment, Response, Transport},
};
use jobsheet_domain::{NewJob, Role, Schedule};
use jobsheet_protocol::{
    SyncReply, SyncRequest,
    limits::{COUNTED_RECEIPTS, PAGE_BYTES},
    pages, paths,
};
use std::{cell::RefCell, collections::BTreeSet};

/// Jobs for next week, large enough that they fill three pages. Gives how many the engineer has.
async fn fill(office: &mut Device, engineer: &Device) -> usize {
    let count = 5 * PAGE_BYTES / 2 / 20_000;
    let mut new = NewJob {
        schedule: Some(Schedule::moved(None, START_MS + 7 * 86_400_000)),
        ..new_job(Some(engineer.user()))
    };
    new.details.description = "€".repeat(3_300);
    new.details.access_notes = "€".repeat(3_300);
    for _ in 0..count / 100 {
        let batch = Vec::from_iter((0..100).map(|_| office.creation(new.clone())));
        office.push(&batch).await;
    }
    count / 100 * 100 + 1
}

#[tokio::test]
async fn a_first_sync_of_many_pages_is_one_request_and_equals_the_json() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    let count = fill(&mut office, &engineer).await;
    let mut tab = Tab::open(&engineer, MemoryStore::default()).await;
    tab.drainer.link_changed(true);
    assert_eq!(tab.sync().await, [0]);

    assert!(engineer.catch_up().await.len() > 1);
    let reopened = tab.sibling(&engineer).await;
    assert_eq!(reopened.job_count(), count);
    for job in engineer.replica.values() {
        assert_eq!(reopened.job(job.id), *job);
    }
}

#[tokio::test]
async fn a_stream_that_is_cut_keeps_its_whole_pages_and_goes_on_from_there() {
    let (_firm, mut office, engineer, _) = Firm::with_job().await;
    let count = fill(&mut office, &engineer).await;
    let mut tab = Tab::open(&engineer, MemoryStore::default()).await;
    tab.drainer.link_changed(true);
    assert_ne!(tab.round_with([Fault::CutAfter(100)]).await, Next::Idle);
    assert_eq!(
        (tab.failure(), tab.job_count()),
        (Some(SyncFailure::Unreachable), 0)
    );

    tab.drainer.link_changed(true);
    let cut = Fault::CutAfter(PAGE_BYTES * 3 / 2);
    tab.round_with([cut, Fault::LoseRequest]).await;
    assert!((2..count).contains(&tab.job_count()));
    tab.sync().await;
    assert_eq!(tab.job_count(), count);
}

/// The reply to a first sync, not yet read.
async fn open_stream(engineer: &Device) -> BodyDataStream {
    let mut request = engineer.another().request(&[]);
    request.compact = true;
    let body = serde_json::to_vec(&request).unwrap();
    let response = engineer
        .browser
        .open("POST", paths::SYNC, body.into())
        .await;
    response.into_body().into_data_stream()
}

/// The pages of a first sync. `meanwhile` runs once the first has been sent.
async fn pages_around(engineer: &Device, meanwhile: impl Future<Output = ()>) -> Vec<SyncReply> {
    let mut chunks = open_stream(engineer).await;
    let mut bytes = chunks.next().await.unwrap().unwrap().to_vec();
    meanwhile.await;
    while let Some(chunk) = chunks.next().await {
        bytes.extend(chunk.unwrap());
    }
    std::iter::from_fn(|| pages::take_first(&mut bytes).unwrap()).collect()
}

#[tokio::test]
async fn revoking_a_device_ends_its_stream() {
    let (firm, mut office, engineer, _) = Firm::with_job().await;
    fill(&mut office, &engineer).await;
    assert!(pages_around(&engineer, async {}).await.len() > 2);
    let revoke = async { drop(firm.revoke(&engineer).await) };
    assert_eq!(pages_around(&engineer, revoke).await.len(), 1);
}

#[tokio::test]
async fn making_a_dispatcher_an_engineer_ends_their_stream() {
    let (firm, mut office, engineer, _) = Firm::with_job().await;
    fill(&mut office, &engineer).await;
    let demote = firm.set_role(&office, Role::Engineer);
    assert_eq!(pages_around(&office, demote).await.len(), 1);
}

#[tokio::test]
async fn a_user_with_two_streams_unread_is_sent_one_page_at_a_time() {
    let (_firm, mut office, engineer, _) = Firm::with_job().await;
    fill(&mut office, &engineer).await;
    let unread = [open_stream(&engineer).await, open_stream(&engineer).await];
    let pages = pages_around(&engineer, async {}).await;
    assert_eq!(pages.len(), 1);
    assert!(pages[0].changes.as_ref().unwrap().more);
    assert!(pages_around(&office, async {}).await.len() > 2);
    drop(unread);
    assert!(pages_around(&engineer, async {}).await.len() > 2);
}

/// Has every page after the first seem to have waited an hour in a buffer.
struct Dawdling<'a>(&'a Device);

impl Transport for Dawdling<'_> {
    async fn exchange(&self, request: SyncRequest) -> Option<Response> {
        let mut all = pages_around(self.0, async {}).await;
        for (at, page) in all.iter_mut().enumerate() {
            page.device = request.device;
            page.server_ms = Still.now_ms() - if at == 0 { 0 } else { 3_600_000 };
        }
        let frames = stream::iter(all).map(pages::encode);
        Some(Response::Pages(frames.boxed_local()))
    }
}

#[tokio::test]
async fn a_page_that_has_waited_is_not_taken_for_a_wrong_clock() {
    let (_firm, mut office, engineer, _) = Firm::with_job().await;
    let count = fill(&mut office, &engineer).await;
    let mut tab = Tab::open(&engineer, MemoryStore::default()).await;
    let link = Dawdling(&engineer);
    tab.drainer.round(&tab.client, &link, |_| {}).await;
    assert_eq!(tab.job_count(), count);
    assert_eq!(tab.client.state().clock_error_ms(), 0);
}

/// Each page comes a moment after the last.
struct Halting<'a> {
    engineer: &'a Device,
    is_patient: bool,
}

impl Transport for Halting<'_> {
    async fn exchange(&self, request: SyncRequest) -> Option<Response> {
        let all = pages_around(self.engineer, async {}).await;
        let device = request.device;
        let frames = stream::iter(all).then(move |page| async move {
            tokio::task::yield_now().await;
            pages::encode(SyncReply { device, ..page })
        });
        Some(Response::Pages(frames.boxed_local()))
    }

    async fn linger(&self) {
        if self.is_patient {
            std::future::pending().await
        }
    }
}

#[tokio::test]
async fn pages_that_come_while_the_link_lingers_are_stored_together_but_todays_never_wait() {
    let (_firm, mut office, engineer, _) = Firm::with_job().await;
    let count = fill(&mut office, &engineer).await;
    let shown = async |is_patient| {
        let mut tab = Tab::open(&engineer, MemoryStore::default()).await;
        let (engineer, counts) = (&engineer, RefCell::new(BTreeSet::new()));
        let link = Halting {
            engineer,
            is_patient,
        };
        let note = |_: &_| {
            let shown = tab.client.state().jobs().count();
            counts.borrow_mut().insert(shown);
        };
        tab.drainer.round(&tab.client, &link, note).await;
        Vec::from_iter(counts.into_inner())
    };
    assert_eq!(shown(true).await, [0, 1, count]);
    let hasty = shown(false).await;
    assert!(
        matches!(hasty[..], [0, 1, _, all] if all == count),
        "{hasty:?}"
    );
}

#[tokio::test]
async fn a_page_that_was_only_sent_does_not_count_as_delivered() {
    let (firm, mut office, engineer, _) = Firm::with_job().await;
    fill(&mut office, &engineer).await;
    let holding = "devices WHERE held_version IS NOT NULL";
    let before = firm.count(holding).await;
    let pages = pages_around(&engineer, async {}).await;
    assert!(pages.last().unwrap().wants_confirmation);
    assert_eq!(firm.count(holding).await, before);
}

#[tokio::test]
async fn a_job_that_one_page_brings_and_the_next_takes_away_is_gone_when_they_are_joined() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    office.act(job, note("Key at the desk")).await;
    let first = engineer.push(&[]).await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    let second = engineer.push(&[]).await;
    assert_eq!(first.changes.as_ref().unwrap().jobs.len(), 1);
    assert_eq!(first.followed_by(second.clone()), second);
}

#[tokio::test]
async fn only_the_receipts_before_the_first_rejection_are_counted() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let mut batch =
        Vec::from_iter((0..COUNTED_RECEIPTS).map(|_| engineer.intent(job, note("Hot"))));
    batch.extend(["", "Cold"].map(|text| engineer.intent(job, note(text))));
    let reply = engineer.exchange(&batch, |it| it.compact = true).await;
    let mut reply = reply.unwrap();
    assert_eq!((reply.applied, reply.receipts.len()), (COUNTED_RECEIPTS, 2));
    reply.spell_out(batch.iter().map(|it| it.id));
    assert_eq!(reply.receipts, engineer.push(&batch).await.receipts);
}
