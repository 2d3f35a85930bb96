use super::{link::Fault, tab::Tab};
use crate::support::{Firm, new_job, note};
use jobsheet_client::{ActError, Badge, Next, StorageError, SyncFailure};
use jobsheet_domain::{Field, Quantity};
use jobsheet_protocol::limits;

#[tokio::test]
async fn rename_after_timeout_is_not_coalesced() {
    let (firm, office, engineer, _) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    let job = tab
        .client
        .create(new_job(Some(engineer.user())))
        .await
        .unwrap();
    tab.round_with([Fault::LoseReply]).await;
    tab.edit(job, Field::Title, "Pump").await;
    assert_eq!(tab.waiting(), 2);
    tab.sync().await;
    assert_eq!(Tab::synced(&office).await.detail(job, Field::Title), "Pump");
    assert_eq!(firm.count("audit WHERE rejection IS NOT NULL").await, 0);
}

#[tokio::test]
async fn a_doubtful_link_is_probed_so_that_the_queue_can_still_coalesce() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.round_with([Fault::LoseRequest]).await;
    for title in ["Pump", "Fan"] {
        tab.edit(job, Field::Title, title).await;
        tab.round_with([Fault::LoseRequest]).await;
    }
    assert_eq!(
        tab.client.state().badge(job),
        Badge::Waiting { attempts: 2 }
    );
    assert_eq!(tab.sync().await, [0, 1]);
}

#[tokio::test]
async fn a_probe_that_brings_an_effect_also_retires_its_intent() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    tab.round_with([Fault::LoseReply]).await;
    tab.add_valve(job).await;
    tab.round_with([Fault::None, Fault::LoseRequest]).await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(2), 1));
}

#[tokio::test]
async fn each_kind_of_failure_is_told_apart_and_loses_nothing() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    for (status, failure) in [
        (200, SyncFailure::Unreachable),
        (511, SyncFailure::Unreachable),
        (400, SyncFailure::Transient),
        (401, SyncFailure::Transient),
        (503, SyncFailure::Transient),
        (426, SyncFailure::Outdated),
        (429, SyncFailure::RateLimited { wait_ms: 10_000 }),
    ] {
        let next = tab.round_with([Fault::Status(status)]).await;
        assert_eq!(
            (tab.failure(), tab.waiting()),
            (Some(failure), 1),
            "{status}"
        );
        assert_eq!(
            matches!(next, Next::NotBefore { ms: 10_000.. }),
            status == 429
        );
    }
    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(1), 0));
}

#[tokio::test]
async fn back_off_grows_to_a_ceiling() {
    let (_firm, _, engineer, _) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    for ms in [750, 1_500, 3_000, 6_000, 11_250, 11_250] {
        assert_eq!(
            tab.round_with([Fault::LoseRequest]).await,
            Next::Within { ms }
        );
    }
}

#[tokio::test]
async fn a_batch_is_bounded_by_bytes() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    let long = note(&"x".repeat(10_000));
    tab.client.act(job, vec![long; 300]).await.unwrap();
    let batches = tab.sync().await;
    assert_eq!((batches.len(), batches.iter().sum()), (2, 300));
    assert!(batches[0] * 10_000 < limits::BATCH_BYTES);
}

#[tokio::test]
async fn a_proxy_that_refuses_large_bodies_gets_smaller_batches() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.client.act(job, vec![note("Checked"); 8]).await.unwrap();
    tab.link.rule = |request| match request.intents.len() {
        ..=3 => Fault::None,
        _ => Fault::Status(413),
    };
    assert_eq!(tab.sync().await, [8, 4, 2, 2, 2, 2]);
}

#[tokio::test]
async fn signal_lost_in_the_middle_of_a_round_does_not_shrink_later_batches() {
    for (failed_probes, batches) in [(0, vec![0, 1, 1, 50]), (1, vec![0, 52])] {
        let (_firm, _, engineer, job) = Firm::with_job().await;
        let mut tab = Tab::synced(&engineer).await.sibling(&engineer).await;
        tab.client.act(job, vec![note("Before"); 2]).await.unwrap();
        tab.round_with([Fault::None, Fault::LoseRequest]).await;
        for _ in 0..failed_probes {
            tab.round_with([Fault::LoseRequest]).await;
        }
        tab.client.act(job, vec![note("After"); 50]).await.unwrap();
        assert_eq!(tab.sync().await, batches);
    }
}

#[tokio::test]
async fn an_outdated_app_delivers_its_outbox_and_keeps_showing_it() {
    let (_firm, _, mut engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.link.rule = |request| {
        request.wire = 0;
        Fault::None
    };
    tab.add_valve(job).await;
    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(1), 0));
    engineer.pull().await;
    assert!(engineer.has_valves(job, 1));

    let mut updated = tab.sibling(&engineer).await;
    updated.sync().await;
    assert_eq!(updated.valves(job), Quantity::units(1));
}

#[tokio::test]
async fn an_action_that_cannot_be_stored_is_not_shown() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let tab = Tab::synced(&engineer).await;
    tab.client.store().0.borrow_mut().is_full = true;
    let outcome = tab.client.act(job, vec![note("Leak")]).await;
    assert_eq!(outcome, Err(ActError::NotStored(StorageError::Full)));
    assert_eq!(tab.client.state().badge(job), Badge::Synced);
    assert_eq!(tab.client.state().job(job).unwrap().job.timeline, []);
}
