//! Random work and random faults, from fixed seeds.

use super::{link::Fault, tab::Tab};
use crate::support::Firm;
use jobsheet_domain::{Job, JobId, Quantity};
use std::collections::BTreeMap;

const SEEDS: u64 = 8;
const STEPS: usize = 120;

fn jobs(tab: &Tab) -> BTreeMap<JobId, Job> {
    let state = tab.client.state();
    state
        .jobs()
        .map(|row| (row.job.id, row.job.clone()))
        .collect()
}

#[tokio::test]
async fn two_tabs_on_a_bad_link_count_every_valve_exactly_once() {
    for seed in 0..SEEDS {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (_firm, mut office, engineer, first_job) = Firm::with_job().await;
        let job_ids = [first_job, office.create(Some(engineer.user())).await];
        let first = Tab::synced(&engineer).await;
        let mut tabs = [first.sibling(&engineer).await, first];
        let mut added = [0, 0];
        for _ in 0..STEPS {
            let (tab, job) = (&mut tabs[dice.usize(..2)], dice.usize(..2));
            match dice.u8(..8) {
                0..=2 => {
                    tab.add_valve(job_ids[job]).await;
                    added[job] += 1;
                }
                3 => *tab = tab.sibling(&engineer).await,
                4 => drop(
                    office
                        .act(job_ids[job], crate::support::note("Chased"))
                        .await,
                ),
                _ => {
                    let faults = [(); 3].map(|()| match dice.u8(..7) {
                        0 => Fault::LoseRequest,
                        1 | 2 => Fault::LoseReply,
                        3 => Fault::Status([200, 413, 503][dice.usize(..3)]),
                        _ => Fault::None,
                    });
                    tab.round_with(faults).await;
                }
            }
            tab.client.refresh().await.unwrap();
            assert_eq!(
                job_ids.map(|id| tab.valves(id)),
                added.map(Quantity::units),
                "seed {seed}"
            );
        }
        let mut healed = tabs[0].sibling(&engineer).await;
        healed.sync().await;
        assert_eq!(healed.waiting(), 0, "seed {seed}");
        assert_eq!(
            jobs(&healed),
            jobs(&Tab::synced(&engineer).await),
            "seed {seed}"
        );
        assert_eq!(
            job_ids.map(|id| healed.valves(id)),
            added.map(Quantity::units),
            "seed {seed}"
        );
    }
}
