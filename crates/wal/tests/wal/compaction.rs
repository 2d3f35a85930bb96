use crate::device::*;
use jobsheet_wal::{Refusal, State, Step, Trouble};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn log_stays_bounded_and_a_compacted_key_is_still_refused() {
    let device = Device::new();
    (0..200).for_each(|n| device.complete(file(n)));
    let finished = device.records().finished();
    let whole = finished.iter().filter(|it| it.state == State::Committed);
    assert_eq!((finished.len(), whole.count()), (50, 10));
    assert_eq!(finished[0].state, State::Compacted);
    assert_eq!(
        device.begin(file(150)).err(),
        Some(Refusal::Duplicate.into())
    );
}

#[test]
fn age_empties_the_log_of_all_but_unfinished_work_and_ids_go_on() {
    let device = Device::new();
    drop(device.begin(file("open")));
    fail(device.begin(file("broken")).unwrap(), Trouble::Damaged);
    device.complete(file("done"));
    let unfinished = device.records().unfinished();
    device.wait(31 * DAY_MS);
    let tab = device.tab("second");
    now(tab.update(|log| {
        log.compact();
        Ok(())
    }))
    .unwrap();
    assert_eq!(device.records().finished(), []);
    assert_eq!(device.records().unfinished(), unfinished);
    assert_eq!(device.begin(file("next")).unwrap().id(), 4);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Owners begin, step, freeze, die and are overtaken in any order, on a disk that comes and goes.
    #[test]
    fn every_operation_commits_exactly_once(moves in prop::collection::vec((0..7, 0..8_usize), 0..80)) {
        let device = Device::new();
        let (mut handles, mut commits, mut begun) = (Vec::new(), Vec::new(), Vec::new());
        let mut advance = |handle: &mut jobsheet_wal::Handle<Tab>| match handle.step() {
            Step::Begun => drop(now(handle.record(Step::Written))),
            Step::Written => drop(now(handle.record(Step::Verified))),
            Step::Verified => drop(now(handle.record(Step::Moved))),
            _ => commits.extend(now(handle.commit()).ok().map(|()| handle.task().key())),
        };
        for (kind, n) in moves {
            let at = n % handles.len().max(1);
            match kind {
                0 => if let Ok(handle) = device.begin(file(n)) {
                    begun.push(handle.task().key());
                    handles.push(handle);
                },
                1 | 2 => handles.get_mut(at).into_iter().for_each(&mut advance),
                3 if !handles.is_empty() => drop(handles.remove(at)),
                4 => device.wait(n as i64 * MINUTE_MS),
                5 => device.is_full.set(n < 2),
                _ => {
                    let recovered = now(device.tab("other").recover(&device.records(), &|_, _| true));
                    handles.extend(recovered.unwrap_or_default());
                }
            }
        }
        device.is_full.set(false);
        device.wait(DAY_MS / 2);
        handles.extend(device.recover("last"));
        for handle in &mut handles {
            (0..4).for_each(|_| advance(handle));
        }
        commits.sort();
        begun.sort();
        prop_assert_eq!(commits, begun);
        prop_assert_eq!(device.records().unfinished(), []);
    }
}
