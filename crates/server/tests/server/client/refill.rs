use super::{link::Fault, memory::MemoryStore, tab::Tab};
use crate::support::{Firm, new_job};
use jobsheet_client::ReplicaHealth;
use jobsheet_domain::{Quantity, limits::PROSE_CHARS};
use jobsheet_protocol::limits::PAGE_BYTES;

#[tokio::test]
async fn jobs_stay_until_a_refill_arrives_and_the_outbox_is_untouched() {
    let (firm, _, engineer, job) = Firm::with_job().await;
    let tab = Tab::synced(&engineer).await;
    tab.add_valve(job).await;
    let outbox = tab.client.store().0.borrow().outbox.clone();
    tab.client.refill().await.unwrap();
    assert_eq!(tab.client.store().0.borrow().outbox, outbox);

    let mut tab = tab.sibling(&engineer).await;
    tab.round_with([Fault::LoseReply]).await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(1), 1));
    assert_eq!(
        (tab.job_count(), tab.replica_health()),
        (1, ReplicaHealth::Filling)
    );

    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(1), 0));
    assert_eq!(tab.replica_health(), ReplicaHealth::Whole);
    assert_eq!(firm.count("audit WHERE kind = 'add_part'").await, 1);
}

#[tokio::test]
async fn a_damaged_replica_is_whole_after_the_next_sync() {
    let (_firm, _, engineer, _) = Firm::with_job().await;
    let tab = Tab::synced(&engineer).await;
    for (_, bytes) in tab.client.store().0.borrow_mut().packs.values_mut() {
        bytes.truncate(20);
    }
    let mut tab = tab.sibling(&engineer).await;
    tab.round_with([Fault::LoseRequest]).await;
    assert_eq!(tab.replica_health(), ReplicaHealth::Damaged);
    tab.sync().await;
    for tab in [tab.sibling(&engineer).await, tab] {
        assert_eq!(
            (tab.job_count(), tab.replica_health()),
            (1, ReplicaHealth::Whole)
        );
    }
}

#[tokio::test]
async fn between_pages_a_first_download_is_filling_and_a_later_one_is_a_reset() {
    let (_firm, mut office, ..) = Firm::with_job().await;
    let mut bulky = new_job(None);
    bulky.details.description = "x".repeat(PROSE_CHARS);
    let count = PAGE_BYTES / PROSE_CHARS * 3 / 2;
    let batch = Vec::from_iter((0..count).map(|_| office.creation(bulky.clone())));
    office.push(&batch).await;

    let mut tab = Tab::open(&office, MemoryStore::default()).await;
    for between_pages in [ReplicaHealth::Filling, ReplicaHealth::Reset] {
        tab.round_with([Fault::FirstPageOnly, Fault::LoseRequest])
            .await;
        assert!((1..count).contains(&tab.job_count()));
        assert_eq!(tab.replica_health(), between_pages);
        tab.sync().await;
        assert_eq!(
            (tab.job_count(), tab.replica_health()),
            (count + 1, ReplicaHealth::Whole)
        );
        tab.client.refill().await.unwrap();
    }
}
