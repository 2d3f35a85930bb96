use jobsheet_wal::{Records, lease::Lease};

fn rivals() -> (Records, Lease, Lease) {
    let lease = |holder: &str| Lease::new("leader", holder.into());
    let (mut records, first) = (Records::default(), lease("first"));
    assert!(first.take(&mut records, 0));
    (records, first, lease("second"))
}

#[test]
fn lease_is_held_for_as_long_as_it_is_renewed() {
    let (mut records, first, second) = rivals();
    assert!(first.renew(&mut records, 3_000));
    assert!(!second.take(&mut records, 6_000));
    assert!(second.take(&mut records, 7_000));
}

#[test]
fn clock_put_back_frees_a_dead_holder_s_lease() {
    let (mut records, _, second) = rivals();
    assert!(second.take(&mut records, -3_600_000));
}

#[test]
fn loser_can_neither_renew_nor_release_the_winner_s_lease() {
    let (mut records, first, second) = rivals();
    assert!(second.take_from(Some("first"), &mut records, 1));
    assert!(!first.renew(&mut records, 2));
    first.release(&mut records);
    assert!(!first.take(&mut records, 3));
    second.release(&mut records);
    assert!(first.take(&mut records, 4));
}

#[test]
fn of_two_waiters_on_a_dead_holder_only_one_steals() {
    let (mut records, _, second) = rivals();
    let third = Lease::new("leader", "third".into());
    assert!(second.take_from(Some("first"), &mut records, 1));
    assert!(!third.take_from(Some("first"), &mut records, 2));
}
