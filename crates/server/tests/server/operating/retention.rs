use crate::{import::import, support::*};
use jobsheet_domain::{Action, JobId, Rejection, Role};
use jobsheet_protocol::{Envelope, Withdrawal};
use serde_json::{Value, json};
use std::num::NonZeroU32;

const RETAIN_DAYS: u32 = 30;
/// For a settled job to leave devices, and then to outlast [`RETAIN_DAYS`].
const UNTIL_TRIMMED_DAYS: u32 = 30 + RETAIN_DAYS + 2;

/// A firm that keeps as little as it may, its dispatcher, and its engineer with a job.
pub async fn retaining() -> (Firm, Device, Device, JobId) {
    let firm = Firm::with(|config| config.policy.retain_days = NonZeroU32::new(RETAIN_DAYS)).await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    let mut engineer = firm.hire("engineer", Role::Engineer).await;
    let job = office.create(Some(engineer.user())).await;
    engineer.pull().await;
    (firm, office, engineer, job)
}

/// With a sweep on each, and everyone staying signed in.
pub async fn pass_days(firm: &Firm, days: u32) {
    let ms = i64::from(days) * DAY_MS;
    let stay = format!("UPDATE sessions SET expires_ms = expires_ms + {ms}");
    firm.execute(&stay).await;
    for _ in 0..days {
        firm.advance(DAY_MS);
        firm.server.sweep().await.unwrap();
    }
}

async fn api(office: &Device, path: &str) -> Value {
    let answer = office.browser.clone().get(&format!("/api/v1{path}")).await;
    serde_json::from_slice(&answer.body).unwrap()
}

fn cancel() -> Action {
    let reason = "Not wanted".into();
    Action::Cancel { reason }
}

#[tokio::test]
async fn old_intents_get_their_old_answers_and_new_ones_apply_whatever_their_counters() {
    let (firm, mut office, mut engineer, job) = retaining().await;
    let mut from_backup = engineer.clone();
    let [set_aside, withdrawn] = [(); 2].map(|()| engineer.intent(job, one_valve()));
    let sent = [one_valve(), note(""), complete(job)].map(|it| engineer.intent(job, it));
    let Envelope {
        id, counter, unit, ..
    } = withdrawn;
    let withdraw = engineer.exchange(&sent, |it| {
        it.withdrawals = vec![Withdrawal { id, counter, unit }]
    });
    let first = withdraw.await.unwrap().receipts;
    pass_days(&firm, UNTIL_TRIMMED_DAYS).await;
    assert_eq!(firm.count("tombstones").await, 4);
    assert_eq!(firm.count("audit").await, 1);

    engineer.cursor = None;
    let again = [&[withdrawn], &sent[..]].concat();
    assert_eq!(engineer.push(&again).await.receipts, first);
    let asked = engineer
        .exchange(&[], |it| it.awaiting = vec![sent[0].id])
        .await;
    assert_eq!(outcomes(&asked.unwrap()), [APPLIED]);
    office.cursor = None;
    let stolen = office.push(&sent[..1]).await;
    assert_eq!(outcomes(&stolen), [rejected(Rejection::IdReused)]);
    assert_eq!(firm.count("audit").await, 1);

    assert_eq!(outcomes(&engineer.push(&[set_aside]).await), [APPLIED]);
    from_backup.cursor = None;
    assert_eq!(from_backup.act(job, one_valve()).await, APPLIED);
    assert!(from_backup.has_valves(job, 3));
}

#[tokio::test]
async fn only_a_job_that_has_been_off_devices_for_the_whole_period_is_trimmed() {
    let (firm, mut office, mut engineer, job) = retaining().await;
    let open = office.create(Some(engineer.user())).await;
    engineer.act(open, one_valve()).await;
    engineer.act(job, complete(job)).await;
    pass_days(&firm, UNTIL_TRIMMED_DAYS - 2).await;
    assert_eq!(firm.count("tombstones").await, 0);
    pass_days(&firm, 1).await;
    assert_eq!(firm.count("tombstones").await, 1);
    assert_eq!(
        firm.count(&format!("audit WHERE unit_id = '{open}'")).await,
        2
    );
    assert_eq!(
        firm.count(&format!("feed WHERE unit_id = '{job}'")).await,
        1
    );
    assert_eq!(
        api(&office, &format!("/jobs/{job}")).await["id"],
        json!(job)
    );
}

#[tokio::test]
async fn a_clock_that_leaps_either_way_trims_nothing_early() {
    let (firm, _, mut engineer, job) = retaining().await;
    engineer.act(job, complete(job)).await;
    pass_days(&firm, UNTIL_TRIMMED_DAYS - 5).await;
    for leap_days in [3_650, -20_000, 16_351] {
        firm.age(leap_days * DAY_MS).await;
    }
    assert_eq!(firm.count("tombstones").await, 0);
}

#[tokio::test]
async fn commits_and_days_stop_growing() {
    let (firm, mut office, ..) = retaining().await;
    firm.execute("UPDATE devices SET held_version = NULL").await;
    let mut sizes = Vec::new();
    for _ in 0..5 {
        for _ in 0..=RETAIN_DAYS {
            office.cursor = None;
            office.create(None).await;
            pass_days(&firm, 1).await;
        }
        sizes.push((firm.count("commits").await, firm.count("days").await));
    }
    assert_eq!(sizes[2], sizes[4]);
}

#[tokio::test]
async fn evidence_is_still_taken_from_whoever_held_the_job_and_from_no_one_else() {
    let (firm, mut office, mut first, job) = retaining().await;
    let mut second = firm.hire("second", Role::Engineer).await;
    let mut stranger = firm.hire("stranger", Role::Engineer).await;
    let (from, to) = (Some(first.user()), Some(second.user()));
    office.act(job, assign(job, from, to)).await;
    second.act(job, complete(job)).await;
    pass_days(&firm, UNTIL_TRIMMED_DAYS).await;
    assert_eq!(firm.count("feed").await, 2);
    for device in [&mut first, &mut second, &mut office] {
        device.cursor = None;
    }
    let refused = stranger.act(job, one_valve()).await;
    assert_eq!(refused, rejected(Rejection::NotYours));
    assert_eq!(second.act(job, one_valve()).await, APPLIED);
    assert_eq!(first.act(job, one_valve()).await, APPLIED);
}

#[tokio::test]
async fn an_old_cursor_is_refilled_as_its_removals_have_gone() {
    let (firm, mut office, mut engineer, job) = retaining().await;
    let kept = office.create(Some(engineer.user())).await;
    engineer.catch_up().await;
    office.act(job, cancel()).await;
    pass_days(&firm, UNTIL_TRIMMED_DAYS).await;
    // This moves the cursor's head and not its place.
    let pushed = engineer.exchange(&[], |it| it.push_only = true).await;
    assert!(pushed.is_ok());
    assert!(engineer.pull().await.reset);
    assert!(engineer.replica.keys().eq([&kept]));
    assert!(!engineer.pull().await.reset);
}

#[tokio::test]
async fn a_system_whose_cursor_has_gone_is_told_and_can_read_everything_again() {
    let (firm, mut office, _, job) = retaining().await;
    let old = api(&office, "/changes").await["cursor"].take();
    office.act(job, cancel()).await;
    firm.execute("UPDATE devices SET held_version = NULL").await;
    pass_days(&firm, UNTIL_TRIMMED_DAYS).await;
    let path = format!("/changes?cursor={}", old.as_str().unwrap());
    let refusal = api(&office, &path).await;
    assert_eq!(refusal["type"], "/api/v1/problems/unknown_cursor");
    assert_eq!(api(&office, "/changes").await["jobs"][0]["id"], json!(job));
}

#[tokio::test]
async fn a_file_imported_again_after_the_period_adds_nothing() {
    let (firm, ..) = retaining().await;
    let file = "Ref,Title,Status\n101,Boiler,cancelled";
    import(&firm.data(), file, "").await.unwrap();
    pass_days(&firm, UNTIL_TRIMMED_DAYS).await;
    assert_eq!(firm.count("tombstones").await, 1);
    let report = import(&firm.data(), file, "").await;
    assert_eq!(report.unwrap(), "Added 0 jobs; 1 already there");
}
