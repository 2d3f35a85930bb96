//! The seeds that every build runs.

use jobsheet_sim::{Check, Ending, Fault, Simulator, Template, Totals, Work};
use std::ops::Range;

const SEEDS: Range<u64> = 0..80;

#[test]
fn the_promise_holds_under_every_fault() {
    let simulator = Simulator::new(&Template::prepare().unwrap()).unwrap();
    let mut totals = Totals::default();
    for seed in SEEDS {
        let report = simulator.run(seed, false);
        assert_eq!(report.violation, None, "scripts/simulate --seed {seed}");
        totals += report.totals;
    }
    // A fault that never strikes, or a rule that is never applied, proves nothing.
    assert!(Fault::ALL.iter().all(|it| totals[*it] > 0), "{totals}");
    assert!(Check::ALL.iter().all(|it| totals[*it] > 0), "{totals}");
    assert!(Work::ALL.iter().all(|it| totals[*it] > 0), "{totals}");
    let usual = [Ending::Applied, Ending::Rejected, Ending::Coalesced];
    assert!(usual.iter().all(|it| totals[*it] > 0), "{totals}");
    let ended: u64 = Ending::ALL.iter().map(|it| totals[*it]).sum();
    assert_eq!(ended, totals[Work::Accepted]);
}
