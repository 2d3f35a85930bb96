//! What the server is sent. It must serve it or refuse it, and never fail.

use super::fuzz;
use crate::{client::Tab, support::*};
use jobsheet_domain::Role;
use jobsheet_protocol::{
    ApiError, Cursor, DeviceHealth, ImportedWork, StallCause, SyncReply, UnsentWork, Withdrawal,
    paths,
};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

/// Between cases, so that a long run stays within the rate limit.
const PACE_MS: i64 = 100;

fn is_served(answer: &Answer) -> bool {
    assert!(!answer.status.is_server_error(), "{:?}", answer.body);
    answer.status == 200
}

#[tokio::test]
async fn sync_cursor_is_unknown_or_leads_to_a_sound_one() {
    let (firm, _, mut engineer, _) = Firm::with_job().await;
    let following = engineer.cursor.clone().unwrap().0;
    let head = Vec::from_iter(following.split('.').take(2)).join(".");
    let stages = (0..3).map(|stage| format!("{head}.0.1.0.{stage}.1.{START_MS}"));
    let samples = Vec::from_iter(stages.chain([following, head.clone()]));
    fuzz("sync cursors", 400, &samples, async |text| {
        firm.advance(PACE_MS);
        engineer.cursor = Some(Cursor(String::from_utf8_lossy(text).into()));
        match engineer.exchange(&[], |_| {}).await {
            Ok(_) => !engineer.pull().await.reset,
            Err(refusal) => {
                assert_eq!(refusal, ApiError::UnknownCursor);
                false
            }
        }
    })
    .await;
}

#[tokio::test]
async fn sync_request_is_refused_or_has_every_intent_decided() {
    let (firm, _, mut engineer, job) = Firm::with_job().await;
    let intents = [note("Done"), complete(job)].map(|action| engineer.intent(job, action));
    let mut request = engineer.request(&intents);
    let (id, unit) = (engineer.intent(job, one_valve()).id, job.into());
    request.awaiting = vec![id];
    request.withdrawals = vec![Withdrawal {
        id,
        counter: 3,
        unit,
    }];
    request.health = Some(DeviceHealth {
        queue_depth: 3,
        oldest_age_ms: Some(5),
        repairs: 0,
        app_version: "0.1.0".into(),
    });
    let samples = [json!(request).to_string()];
    fuzz("sync requests", 400, &samples, async |json| {
        firm.advance(PACE_MS);
        let answer = engineer
            .browser
            .send("POST", paths::SYNC, json.to_vec())
            .await;
        let stall = answer
            .json::<SyncReply>()
            .ok()
            .and_then(|reply| reply.stall);
        assert!(stall.is_none_or(|it| it.cause == StallCause::TooNew));
        is_served(&answer)
    })
    .await;
}

#[tokio::test]
async fn api_cursor_or_day_is_refused_or_gives_a_page() {
    let (firm, mut office, _, job) = Firm::with_job().await;
    office.create(None).await;
    office.act(job, note("Done")).await;
    for _ in 0..2 {
        office.add(SITE).await;
    }
    let audit = format!("jobs/{job}/audit");
    let mut targets = vec![("export/jobs?from".to_owned(), "2027-01-15".to_owned())];
    for list in ["jobs", "records", "changes", &audit] {
        let answer = office.browser.get(&format!("/api/v1/{list}?limit=1")).await;
        let page: Value = answer.json().unwrap();
        let cursor = page["next"].as_str().or(page["cursor"].as_str()).unwrap();
        targets.push((format!("{list}?cursor"), cursor.into()));
    }
    for (query, sample) in targets {
        fuzz(
            &query.replace(&audit, "audit"),
            150,
            &[sample],
            async |text| {
                firm.advance(PACE_MS);
                let escaped =
                    String::from_iter(text.iter().take(1_000).map(|it| format!("%{it:02x}")));
                is_served(
                    &office
                        .browser
                        .get(&format!("/api/v1/{query}={escaped}"))
                        .await,
                )
            },
        )
        .await;
    }
}

#[tokio::test]
async fn file_of_unsent_work_is_refused_whole_or_has_each_change_reported() {
    let (firm, mut office, engineer, job) = Firm::with_job().await;
    let mut admin = firm.hire("admin", Role::Admin).await;
    let mut tab = Tab::synced(&engineer).await;
    let other = office.create(Some(engineer.user())).await;
    tab.sync().await;
    tab.act(other, complete(other)).await;
    office
        .act(other, assign(other, Some(engineer.user()), None))
        .await;
    tab.sync().await;
    tab.add_valve(job).await;
    tab.add_photos(job, &["flue"]).await;
    let samples = [tab.unsent_file().await.to_string()];
    fuzz("files of unsent work", 400, &samples, async |json| {
        firm.advance(PACE_MS);
        let before = firm.count("audit").await;
        let answer = admin
            .browser
            .send("POST", paths::UNSENT, json.to_vec())
            .await;
        match answer.json::<ImportedWork>() {
            Ok(work) => {
                let file: UnsentWork<IgnoredAny> = serde_json::from_slice(json).unwrap();
                assert_eq!(work.rows.len(), file.waiting.len() + file.rejected.len());
            }
            Err(_) => assert_eq!(firm.count("audit").await, before),
        }
        is_served(&answer)
    })
    .await;
}
