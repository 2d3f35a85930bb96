use super::{
    link::{Fault, Link},
    memory::Still,
    tab::Tab,
};
use crate::support::{Firm, note};
use futures::FutureExt;
use jobsheet_client::{Client, Drainer, SyncStatus, ports::Environment};
use jobsheet_domain::Quantity;
use std::cell::Cell;
use uuid::Uuid;

#[tokio::test]
async fn a_tab_that_missed_a_hint_still_takes_the_next_counter() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let first = Tab::synced(&engineer).await;
    let second = first.sibling(&engineer).await;
    for tab in [&first, &second, &first] {
        tab.add_valve(job).await;
    }
    assert_eq!(
        (first.counters(), first.valves(job)),
        (vec![1, 2, 3], Quantity::units(3))
    );
}

#[tokio::test]
async fn a_thawed_drainer_cannot_settle_its_old_reply() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut frozen = Tab::synced(&engineer).await;
    let mut visible = frozen.sibling(&engineer).await;
    frozen.add_valve(job).await;
    frozen
        .round_overtaken_by(async {
            visible.add_valve(job).await;
            visible.sync().await;
        })
        .await;
    visible.client.refresh().await.unwrap();
    assert_eq!(
        [frozen.valves(job), visible.valves(job)],
        [Quantity::units(2); 2]
    );
}

/// A minute passes between any two looks at the clock.
#[derive(Default)]
struct Drowsy(Cell<i64>);

impl Environment for Drowsy {
    fn now_ms(&self) -> i64 {
        Still.now_ms() + self.0.replace(self.0.get() + 60_000)
    }

    fn random_id(&self) -> Uuid {
        Still.random_id()
    }

    fn random_fraction(&self) -> f64 {
        Still.random_fraction()
    }

    fn claims_offline(&self) -> bool {
        Still.claims_offline()
    }
}

#[tokio::test]
async fn work_done_while_a_tab_loads_waits_for_it_and_keeps_what_another_did_meanwhile() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let other = Tab::synced(&engineer).await;
    let (store, profile) = (other.client.store().clone(), engineer.profile.clone());
    let client = Client::open(store, Still, profile, || {}).await.unwrap();
    let (paint, painted) = futures::channel::oneshot::channel();
    let loading = client.load(painted.map(Result::unwrap));
    let acting = client.act(job, vec![note("Mine")]);
    let mut both = Box::pin(futures::future::join(loading, acting));
    assert!(both.as_mut().now_or_never().is_none());
    assert!(!client.state().is_loaded());

    other.act(job, note("Theirs")).await;
    paint.send(()).unwrap();
    assert!(matches!(both.await, (Ok(()), Ok(()))));
    let state = client.state();
    let queued = Vec::from_iter(state.entries().map(|it| it.intent.action.clone()));
    assert_eq!(queued, [note("Theirs"), note("Mine")]);
}

#[tokio::test]
async fn a_thawed_drainer_does_not_send_a_sealed_batch_that_another_has_taken_over() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut visible = Tab::synced(&engineer).await;
    visible.add_valve(job).await;
    visible.round_with([Fault::LoseRequest]).await;
    let (store, profile) = (visible.client.store().clone(), engineer.profile.clone());
    let frozen = Client::open(store, Drowsy::default(), profile, || {});
    let (frozen, link) = (frozen.await.unwrap(), Link::new(&engineer));

    let take_over_after_the_probe = |status: &SyncStatus| {
        if status.has_connected {
            visible.link.faults.replace([Fault::LoseRequest].into());
            let mut drainer = Drainer::default();
            let round = drainer.round(&visible.client, &visible.link, |_| {});
            round.now_or_never().unwrap();
        }
    };
    let mut drainer = Drainer::default();
    drainer
        .round(&frozen, &link, take_over_after_the_probe)
        .await;
    assert_eq!(link.batches.take(), [0]);
}
