//! A site goes where its jobs go, and remembers their visits.

use crate::support::*;
use jobsheet_domain::{Action, JobId, Property, RecordId, Role, Step};
use jobsheet_protocol::limits::RETAIN_MS;

/// As [`Firm::with_job`], with the job at a site that the engineer has pulled.
async fn firm_with_site() -> (Firm, Device, Device, JobId, RecordId) {
    let (firm, mut office, mut engineer, job) = Firm::with_job().await;
    let site = office.add(SITE).await;
    assert_eq!(engineer.held().await, []);
    office.act(job, relocate(None, Some(site))).await;
    assert_eq!(engineer.held().await, [site]);
    (firm, office, engineer, job, site)
}

fn remembered(device: &Device, site: RecordId) -> Vec<JobId> {
    let history = device.site(site).history.iter();
    history.map(|past| past.job).collect()
}

#[tokio::test]
async fn site_moves_with_a_reassigned_job() {
    let (firm, mut office, mut engineer, job, site) = firm_with_site().await;
    let mut colleague = firm.hire("colleague", Role::Engineer).await;
    colleague.pull().await;
    let handover = assign(job, Some(engineer.user()), Some(colleague.user()));
    let batch = [office.intent(job, handover)];
    assert_eq!(office.push(&batch).await.changes.unwrap().records, []);
    assert_eq!(engineer.held().await, []);
    assert_eq!(colleague.held().await, [site]);
}

#[tokio::test]
async fn site_stays_until_the_last_job_there_has_gone() {
    let (_firm, mut office, mut engineer, job, site) = firm_with_site().await;
    let second = office.create_at(site, &engineer).await;
    office.act(job, Action::Delete).await;
    assert_eq!(engineer.held().await, [site]);
    office.act(second, Action::Delete).await;
    assert_eq!(engineer.held().await, []);
    assert_eq!(office.held().await, [site]);
}

#[tokio::test]
async fn change_of_place_swaps_the_sites_and_moves_the_history() {
    let (_firm, mut office, mut engineer, job, first) = firm_with_site().await;
    engineer.act(job, complete(job)).await;
    assert_eq!(remembered(&engineer, first), [job]);
    let second = office.add(SITE).await;
    office.act(job, relocate(Some(first), Some(second))).await;
    assert_eq!(engineer.held().await, [second]);
    assert_eq!(remembered(&office, first), []);
    assert_eq!(remembered(&engineer, second), [job]);
}

#[tokio::test]
async fn site_leaves_with_a_retired_job_and_returns_with_it() {
    let (firm, mut office, mut engineer, job, site) = firm_with_site().await;
    engineer.act(job, complete(job)).await;
    firm.age(RETAIN_MS).await;
    assert_eq!(engineer.held().await, []);
    assert_eq!(office.held().await, [site]);
    office.act(job, note("The customer rang again")).await;
    assert_eq!(engineer.held().await, [site]);
}

#[tokio::test]
async fn site_outlasts_a_retired_job_if_another_is_open_there() {
    let (firm, mut office, mut engineer, job, site) = firm_with_site().await;
    office.create_at(site, &engineer).await;
    engineer.act(job, complete(job)).await;
    firm.age(RETAIN_MS).await;
    assert_eq!(engineer.pull().await.removed, [job.into()]);
}

#[tokio::test]
async fn site_created_after_its_job_arrives_with_that_jobs_visit() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    let site = record_id();
    let job = office.create_at(site, &engineer).await;
    engineer.act(job, complete(job)).await;
    office.act(site, new_record(SITE)).await;
    assert_eq!(engineer.held().await, [site]);
    assert_eq!(remembered(&engineer, site), [job]);
}

#[tokio::test]
async fn history_is_readable_by_an_engineer_who_never_held_the_earlier_job() {
    let (firm, mut office, mut engineer, job, site) = firm_with_site().await;
    let mut colleague = firm.hire("colleague", Role::Engineer).await;
    office.create_at(site, &colleague).await;
    colleague.pull().await;
    let batch = [note("Flue is cracked"), complete(job)].map(|one| engineer.intent(job, one));
    engineer.push(&batch).await;
    assert_eq!(colleague.pull().await.jobs, []);
    assert_eq!(colleague.site(site).history[0].notes, "Flue is cracked");

    let (visit, step) = (job.first_visit(), Step::Reopen);
    engineer.act(job, Action::Step { visit, step }).await;
    colleague.pull().await;
    assert_eq!(remembered(&colleague, site), []);
}

#[tokio::test]
async fn work_that_changes_no_history_neither_writes_nor_sends_the_site() {
    let (firm, mut office, mut engineer, job, _) = firm_with_site().await;
    let fault = "CREATE TRIGGER fault BEFORE UPDATE ON records BEGIN SELECT RAISE(FAIL, ''); END";
    firm.execute(fault).await;
    assert_eq!(office.act(job, one_valve()).await, APPLIED);
    assert_eq!(engineer.pull().await.records, []);
}

#[tokio::test]
async fn completion_is_not_stored_without_its_history() {
    let (firm, _, mut engineer, job, _) = firm_with_site().await;
    let fault = "CREATE TRIGGER fault BEFORE UPDATE ON records BEGIN SELECT RAISE(FAIL, ''); END";
    firm.execute(fault).await;
    let batch = [engineer.intent(job, complete(job))];
    assert!(engineer.push(&batch).await.stall.is_some());
    assert_eq!(firm.count("jobs WHERE retire_ms IS NOT NULL").await, 0);
}

#[tokio::test]
async fn offices_edit_reaches_the_engineer_who_holds_the_site() {
    let (_firm, mut office, mut engineer, _, site) = firm_with_site().await;
    office.act(site, set(Property::Hazards, "", "Dog")).await;
    let sent = engineer.pull().await.records;
    assert_eq!(sent[0].properties.get(Property::Hazards), "Dog");
}

#[tokio::test]
async fn asset_added_after_reassignment_is_accepted() {
    let (_firm, mut office, mut engineer, job, site) = firm_with_site().await;
    let unassign = assign(job, Some(engineer.user()), None);
    office.act(job, unassign).await;
    assert_eq!(engineer.act(site, new_asset()).await, APPLIED);
    assert_eq!(engineer.held().await, []);
    office.pull().await;
    assert_eq!(office.site(site).assets.len(), 1);
}

#[tokio::test]
async fn engineer_creates_a_site_links_it_and_adds_an_asset_in_one_batch_or_three() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    for batch_size in [3, 1] {
        let (job, site) = (office.create(Some(engineer.user())).await, record_id());
        let intents = [
            engineer.intent(site, new_record(SITE)),
            engineer.intent(job, relocate(None, Some(site))),
            engineer.intent(site, new_asset()),
        ];
        for batch in intents.chunks(batch_size) {
            let reply = engineer.push(batch).await;
            assert_eq!(outcomes(&reply), vec![APPLIED; batch_size]);
        }
        assert_eq!(engineer.site(site).assets.len(), 1);
    }
}
