use super::tab::Tab;
use crate::support::Firm;
use jobsheet_domain::Quantity;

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
