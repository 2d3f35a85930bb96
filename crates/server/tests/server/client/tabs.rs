use super::tab::{Fault, Tab};
use crate::support::Firm;
use futures::{channel::oneshot, future::join};
use jobsheet_client::Next;
use jobsheet_domain::Quantity;

/// Runs a round of `slow` whose first reply arrives only after `meanwhile`.
async fn overtaken(slow: &mut Tab, meanwhile: impl Future<Output = ()>) -> Next {
    let ((held, is_held), (release, released)) = (oneshot::channel(), oneshot::channel());
    let meanwhile = async {
        is_held.await.unwrap();
        meanwhile.await;
        release.send(()).unwrap();
    };
    join(
        slow.round_with([Fault::HoldReply(held, released)]),
        meanwhile,
    )
    .await
    .0
}

#[tokio::test]
async fn a_tab_that_missed_a_hint_still_takes_the_next_counter() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let first = Tab::synced(&engineer).await;
    let second = first.sibling(&engineer).await;
    for tab in [&first, &second, &first] {
        tab.add_valve(job).await;
    }
    let counters = Vec::from_iter(first.client.state().entries().map(|entry| entry.counter()));
    assert_eq!(
        (counters, first.valves(job)),
        (vec![1, 2, 3], Quantity::units(3))
    );
}

#[tokio::test]
async fn a_thawed_drainer_cannot_settle_its_old_reply() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut frozen = Tab::synced(&engineer).await;
    let mut visible = frozen.sibling(&engineer).await;
    frozen.add_valve(job).await;
    overtaken(&mut frozen, async {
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

#[tokio::test]
async fn a_reply_that_arrives_after_sign_out_brings_no_jobs_back() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    let other = tab.sibling(&engineer).await;
    tab.add_valve(job).await;
    overtaken(&mut tab, async {
        other.client.forget_replica().await.unwrap()
    })
    .await;
    assert_eq!((tab.client.state().jobs().count(), tab.waiting()), (0, 1));
    tab.sync().await;
    assert_eq!((tab.valves(job), tab.waiting()), (Quantity::units(1), 0));
}
