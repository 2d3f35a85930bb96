use super::{link::Fault, tab::Tab};
use crate::support::{Device, Firm, complete, note};
use jobsheet_client::{Aside, Badge};
use jobsheet_domain::{JobId, Quantity, Rejection};
use jobsheet_protocol::SyncRequest;

const POISON: &str = "poison";

fn carries_poison(request: &SyncRequest) -> bool {
    request
        .intents
        .iter()
        .any(|intent| intent.action.get().contains(POISON))
}

/// Queues the poison and a completion on one job, then a valve on another.
async fn poisoned() -> (Firm, Device, Tab, [JobId; 2]) {
    let (firm, mut office, engineer, job) = Firm::with_job().await;
    let other = office.create(Some(engineer.user())).await;
    let tab = Tab::synced(&engineer).await;
    tab.client
        .act(job, vec![note(POISON), complete(job)])
        .await
        .unwrap();
    tab.add_valve(other).await;
    (firm, engineer, tab, [job, other])
}

#[tokio::test]
async fn an_entry_that_the_server_cannot_store_holds_back_only_its_own_job() {
    let (firm, _, mut tab, [job, other]) = poisoned().await;
    firm.execute(
        "CREATE TRIGGER fault BEFORE INSERT ON audit WHEN NEW.action LIKE '%poison%'
         BEGIN SELECT RAISE(ABORT, 'fault'); END",
    )
    .await;
    tab.sync().await;
    assert_eq!(tab.asides(), [Some(Aside::KeepsFailing), None]);
    assert_eq!(tab.client.state().badge(job), Badge::NeedsAttention);
    assert_eq!(tab.client.state().badge(other), Badge::Synced);

    firm.execute("DROP TRIGGER fault").await;
    tab.drainer.retry_set_aside();
    assert_eq!(tab.sync().await, [0, 1, 1]);
    assert_eq!((tab.waiting(), tab.valves(other)), (0, Quantity::units(1)));
}

#[tokio::test]
async fn an_entry_that_a_firewall_blocks_is_found_by_halving() {
    let (_firm, _, mut tab, _) = poisoned().await;
    tab.link.rule = |request| match carries_poison(request) {
        true => Fault::Status(403),
        false => Fault::None,
    };
    tab.sync().await;
    assert_eq!(tab.asides(), [Some(Aside::KeepsFailing), None]);
}

#[tokio::test]
async fn a_dead_link_sets_nothing_aside() {
    let (_firm, _, mut tab, _) = poisoned().await;
    for _ in 0..20 {
        tab.round_with([Fault::LoseRequest]).await;
    }
    assert_eq!(tab.asides(), [None; 3]);
    assert_eq!(tab.sync().await, [0, 3]);
}

#[tokio::test]
async fn an_entry_newer_than_the_server_waits() {
    let (_firm, _, mut tab, _) = poisoned().await;
    tab.link.rule = |request| {
        if carries_poison(request) {
            request.intents[0].version += 1;
        }
        Fault::None
    };
    assert_eq!(tab.sync().await, [3, 1]);
    assert_eq!(tab.asides(), [Some(Aside::TooNew), None]);
}

#[tokio::test]
async fn an_entry_that_never_fits_leaves_only_once_the_server_records_its_withdrawal() {
    let (firm, _, mut tab, [job, _]) = poisoned().await;
    tab.link.rule = |request| match carries_poison(request) {
        true => Fault::Status(413),
        false => Fault::None,
    };
    tab.sync().await;
    assert_eq!(tab.asides(), [Some(Aside::TooLarge), None]);

    tab.client.withdraw(1).await.unwrap();
    tab.round_with([Fault::LoseRequest]).await;
    assert_eq!(tab.waiting(), 2);
    tab.sync().await;
    assert_eq!(tab.rejections(), [[Rejection::Withdrawn]]);
    assert!(!tab.client.state().job(job).unwrap().job.is_open());
    assert_eq!(firm.count("audit WHERE kind = 'withdrawal'").await, 1);
}

#[tokio::test]
async fn a_withdrawal_that_cannot_be_stored_holds_up_no_other_job() {
    let (firm, _, mut tab, [job, other]) = poisoned().await;
    firm.execute(&format!(
        "CREATE TRIGGER fault BEFORE INSERT ON audit WHEN NEW.unit_id = '{job}'
         BEGIN SELECT RAISE(ABORT, 'fault'); END"
    ))
    .await;
    tab.sync().await;
    tab.client.withdraw(1).await.unwrap();
    tab.add_valve(other).await;
    assert_eq!(tab.sync().await, [1]);
    assert_eq!(
        (tab.waiting(), tab.client.state().badge(other)),
        (2, Badge::Synced)
    );
}
