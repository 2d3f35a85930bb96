//! Open apps hear of their own changes, and no one else's.

use crate::support::*;
use axum::body::{Body, BodyDataStream};
use futures::StreamExt;
use jobsheet_domain::{NewRecord, Role};
use jobsheet_protocol::paths;
use std::time::Duration;

pub struct Events(BodyDataStream);

impl Events {
    pub async fn open(device: &Device) -> Self {
        let browser = device.browser.with("accept-encoding", "gzip");
        let response = browser.open("GET", paths::EVENTS, Body::empty()).await;
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        let mut events = Self(response.into_body().into_data_stream());
        assert_eq!(events.next().await.unwrap(), ": open");
        events
    }

    pub async fn next(&mut self) -> Option<String> {
        let frame = self.0.next().await?.unwrap();
        Some(String::from_utf8_lossy(&frame).trim().to_owned())
    }

    pub async fn expect_from(&mut self, device: &Device) {
        assert_eq!(self.next().await, Some(format!("data: {}", device.id)));
    }
}

/// A firm whose commits so far have all been announced, so that none reaches a later stream.
async fn quiet_firm() -> (Firm, Device, Device, jobsheet_domain::JobId) {
    let (mut firm, office, engineer, job) = Firm::with_job().await;
    firm.restart().await;
    (firm, office, engineer, job)
}

#[tokio::test]
async fn change_is_announced_only_to_those_whose_feed_it_touches() {
    let (_firm, mut office, mut engineer, job) = quiet_firm().await;
    let (mut desk, mut phone) = (Events::open(&office).await, Events::open(&engineer).await);
    office.create(None).await;
    desk.expect_from(&office).await;

    engineer.act(job, one_valve()).await;
    desk.expect_from(&engineer).await;
    phone.expect_from(&engineer).await;
}

#[tokio::test]
async fn part_is_announced_to_everyone_and_a_customer_only_to_the_office() {
    let (_firm, mut office, engineer, _) = quiet_firm().await;
    let (mut desk, mut phone) = (Events::open(&office).await, Events::open(&engineer).await);
    let mut laptop = office.another();
    laptop.add(NewRecord::Customer).await;
    desk.expect_from(&laptop).await;
    office.add(NewRecord::Part).await;
    desk.expect_from(&office).await;
    phone.expect_from(&office).await;
}

#[tokio::test]
async fn losing_a_job_is_announced() {
    let (_firm, mut office, engineer, job) = quiet_firm().await;
    let mut phone = Events::open(&engineer).await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    phone.expect_from(&office).await;
}

#[tokio::test]
async fn listener_that_falls_behind_is_told_to_pull_whoever_caused_it() {
    let (_firm, mut office, _, job) = quiet_firm().await;
    let (mut slow, mut prompt) = (Events::open(&office).await, Events::open(&office).await);
    for _ in 0..10 {
        office.act(job, one_valve()).await;
        prompt.expect_from(&office).await;
    }
    assert_eq!(slow.next().await.unwrap(), "data: *");
}

#[tokio::test]
async fn account_added_by_another_process_is_announced() {
    let (firm, _, mut engineer, _) = quiet_firm().await;
    let mut phone = Events::open(&engineer).await;
    let add = "user add --email new@example.com --name New --role engineer";
    jobsheet(&firm.data(), add, PASSWORD).await.unwrap();
    assert_eq!(phone.next().await.unwrap(), "data: *");
    assert_eq!(engineer.pull().await.people.unwrap().iter().count(), 3);
}

#[tokio::test]
async fn request_dropped_before_its_commit_still_commits_and_is_announced() {
    let (firm, mut office, mut engineer, job) = quiet_firm().await;
    let mut desk = Events::open(&office).await;
    let db = firm.sql().await;
    db.lock().await;

    // The body is read last of all, just before the exchange starts.
    let batch = [engineer.intent(job, one_valve())];
    let json = serde_json::to_vec(&engineer.request(&batch)).unwrap();
    let (read, was_read) = tokio::sync::oneshot::channel();
    let body = Body::from_stream(futures::stream::once(async {
        read.send(())
            .map(|()| json)
            .map_err(|()| "no one is waiting")
    }));
    // In this order, so that the lock is freed before the exchange waits for it on this thread.
    tokio::select! {
        biased;
        _ = engineer.browser.open("POST", paths::SYNC, body) => panic!("answered without the lock"),
        _ = was_read => db.execute("ROLLBACK").await,
    }

    desk.expect_from(&engineer).await;
    office.pull().await;
    assert!(office.has_valves(job, 1));
}

#[tokio::test]
async fn stream_follows_a_change_of_role() {
    let (firm, mut office, engineer, job) = quiet_firm().await;
    let mut phone = Events::open(&engineer).await;
    firm.set_role(&engineer, Role::Dispatcher).await;
    office.act(job, one_valve()).await;
    assert_eq!(phone.next().await.unwrap(), "data: *");
    office.create(None).await;
    phone.expect_from(&office).await;
}

#[tokio::test]
async fn quiet_stream_is_kept_alive() {
    let (_firm, office, ..) = quiet_firm().await;
    let mut desk = Events::open(&office).await;
    let mut next = std::pin::pin!(desk.next());
    assert!(futures::poll!(&mut next).is_pending());
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(21)).await;
    tokio::time::resume();
    assert_eq!(next.await.unwrap(), ": keep-alive");
}

#[tokio::test]
async fn stream_ends_with_its_session() {
    let (_firm, mut office, mut engineer, job) = quiet_firm().await;
    let mut phone = Events::open(&engineer).await;
    engineer.browser.send("DELETE", paths::SESSION, ()).await;
    office.act(job, one_valve()).await;
    assert_eq!(phone.next().await, None);
}

#[tokio::test]
async fn revocation_by_another_process_wakes_that_users_streams_and_ends_them() {
    let (firm, mut office, engineer, _) = quiet_firm().await;
    let mut desk = Events::open(&office).await;
    let phones = [Events::open(&engineer).await, Events::open(&engineer).await];
    firm.revoke(&engineer).await;
    // Without this notice the streams would end too, but only at their next keep-alive.
    let user = engineer.user();
    let notice = format!("commits WHERE device_id IS NULL AND audiences = '{user}'");
    assert_eq!(firm.count(&notice).await, 1);
    for mut phone in phones {
        assert_eq!(phone.next().await.unwrap(), "data: *");
        assert_eq!(phone.next().await, None);
    }
    office.create(None).await;
    desk.expect_from(&office).await;
}

#[tokio::test]
async fn revoking_one_of_the_office_leaves_a_colleagues_stream_open() {
    let (mut firm, mut office, ..) = Firm::with_job().await;
    let leaver = firm.hire("leaver", Role::Dispatcher).await;
    firm.restart().await;
    let mut desk = Events::open(&office).await;
    firm.revoke(&leaver).await;
    assert_eq!(desk.next().await.unwrap(), "data: *");
    office.create(None).await;
    desk.expect_from(&office).await;
}

#[tokio::test]
async fn users_oldest_stream_makes_way_for_the_hundred_and_first() {
    let (_firm, mut office, engineer, job) = quiet_firm().await;
    let mut streams = vec![Events::open(&office).await];
    for _ in 0..101 {
        streams.push(Events::open(&engineer).await);
    }
    office.act(job, one_valve()).await;
    assert_eq!(streams.remove(1).next().await, None);
    for stream in &mut streams {
        stream.expect_from(&office).await;
    }
}
