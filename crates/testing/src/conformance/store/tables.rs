//! Keys, ranges and order in the outbox, the attention items, the packs and the history.

use super::{MAX_KEY, bare, commit, putting, settled};
use crate::conformance::{Breach, Verdict, same};
use jobsheet_client::ports::{PackKey, Packs, Revision, Store, Write};
use jobsheet_protocol::Counter;
use std::ops::RangeInclusive;

pub async fn records_are_in_order_of_counter([a, b]: &[impl Store; 2]) -> Verdict {
    let mut write = bare(1);
    write.outbox = putting(&[10, Counter::MAX, 9, 1 << 31, 0, 100], "entry");
    write.attention = putting(&[10, 9], "item");
    commit(a, &write).await?;
    let mut write = bare(2);
    write.outbox = putting(&[9, 2], "entry");
    commit(a, &write).await?;
    let outbox = vec![0, 2, 9, 10, 100, 1 << 31, Counter::MAX];
    same("the counters", counters(b).await?, [outbox, vec![9, 10]])
}

pub async fn a_deletion_takes_both_its_ends_and_no_more([a, b]: &[impl Store; 2]) -> Verdict {
    let all = [1, 2, 3, 4, 5, 6, 7, Counter::MAX];
    let mut write = bare(1);
    (write.outbox, write.attention) = (putting(&all, "entry"), putting(&all, "item"));
    commit(a, &write).await?;
    let mut write = bare(2);
    write.outbox.delete = vec![2..=4, 6..=6, 20..=30];
    write.attention.delete = vec![0..=1, 1..=2, 5..=Counter::MAX];
    commit(a, &write).await?;
    let left = [vec![1, 5, 7, Counter::MAX], vec![3, 4]];
    same("the counters", counters(b).await?, left)
}

pub async fn an_empty_range_holds_nothing([a, b]: &[impl Store; 2]) -> Verdict {
    let mut write = packing(1, &[1, 2]);
    write.outbox = putting(&[1, 2], "entry");
    commit(a, &write).await?;
    expect_packs(b, Packs::Within(RangeInclusive::new(2, 1)), &[]).await?;
    let mut write = bare(2);
    write.outbox.delete.push(RangeInclusive::new(2, 1));
    commit(a, &write).await?;
    same("the counters", counters(b).await?, [vec![1, 2], vec![]])
}

pub async fn pack_keys_keep_their_sign_and_53_bits([a, b]: &[impl Store; 2]) -> Verdict {
    let (min, max) = (-MAX_KEY, MAX_KEY);
    let all = [min, min + 1, -10, -1, 0, 9, 10, 1 << 32, max - 1, max];
    commit(a, &packing(1, &all[5..])).await?;
    commit(a, &packing(2, &all[..5])).await?;
    expect_packs(b, Packs::All, &all).await?;
    for (keys, expected) in [
        (min..=max, &all[..]),
        (min..=min, &[min]),
        (max..=max, &[max]),
        (-10..=9, &[-10, -1, 0, 9]),
        (-9..=8, &[-1, 0]),
        (1..=8, &[]),
        (11..=max - 1, &[1 << 32, max - 1]),
    ] {
        expect_packs(b, Packs::Within(keys), expected).await?;
    }
    Ok(())
}

pub async fn written_after_gives_only_later_packs([a, b]: &[impl Store; 2]) -> Verdict {
    commit(a, &packing(1, &[1, 2, 3])).await?;
    commit(a, &packing(2, &[5, 4])).await?;
    let mut last = packing(3, &[2]);
    last.revision = Revision::MAX;
    commit(a, &last).await?;
    for (known, expected) in [
        (0, &[1, 3, 4, 5, 2][..]),
        (1, &[4, 5, 2]),
        (2, &[2]),
        (Revision::MAX - 1, &[2]),
        (Revision::MAX, &[]),
    ] {
        expect_packs(b, Packs::WrittenAfter(known), expected).await?;
    }
    Ok(())
}

pub async fn clearing_packs_spares_those_written_with_it([a, b]: &[impl Store; 2]) -> Verdict {
    let mut write = packing(1, &[-1, 1, 2]);
    write.outbox = putting(&[1], "entry");
    commit(a, &write).await?;
    let mut write = packing(2, &[2, 3]);
    write.clear_packs = true;
    commit(a, &write).await?;
    expect_packs(b, Packs::All, &[2, 3]).await?;
    expect_packs(b, Packs::WrittenAfter(0), &[2, 3]).await?;
    same("the counters", counters(b).await?, [vec![1], vec![]])
}

pub async fn history_expires_only_before_the_limit([a, b]: &[impl Store; 2]) -> Verdict {
    let steps = [
        (-5, -MAX_KEY, &["-5"][..]),
        (99, -5, &["-5", "99"]),
        (100, -4, &["99", "100"]),
        (MAX_KEY - 1, 100, &["100", "9007199254740990"]),
        // A record never expires in its own commit.
        (7, MAX_KEY, &["7"]),
    ];
    for (revision, (settled_ms, limit_ms, expected)) in (1..).zip(steps) {
        let mut write = bare(revision);
        write.history = settled(settled_ms, &settled_ms.to_string(), limit_ms);
        commit(a, &write).await?;
        same("the history", b.history().await?, expected)?;
    }
    Ok(())
}

/// The server's clock may stand still or go back.
pub async fn history_is_in_order_of_time([a, b]: &[impl Store; 2]) -> Verdict {
    for (revision, (settled_ms, record)) in (1..).zip([(10, "z"), (10, "y"), (9, "x")]) {
        let mut write = bare(revision);
        write.history = settled(settled_ms, record, 0);
        commit(a, &write).await?;
    }
    same("the history", b.history().await?, ["x", "z", "y"])
}

/// Each pack holds its own key.
fn packing(revision: Revision, keys: &[PackKey]) -> Write {
    let pack = |key: &PackKey| (*key, key.to_string().into());
    Write {
        packs: keys.iter().map(pack).collect(),
        ..bare(revision)
    }
}

async fn expect_packs(store: &impl Store, packs: Packs, keys: &[PackKey]) -> Verdict {
    let what = format!("{packs:?}");
    let found = store.read(packs).await?.packs;
    let found = Vec::from_iter(found.iter().map(|bytes| String::from_utf8_lossy(bytes)));
    let expected = Vec::from_iter(keys.iter().map(PackKey::to_string));
    same(&what, found, expected)
}

/// Of the outbox, and of the attention items.
async fn counters(store: &impl Store) -> Result<[Vec<Counter>; 2], Breach> {
    let snapshot = store.read(Packs::All).await?;
    let tables = [snapshot.outbox, snapshot.attention];
    Ok(tables.map(|table| table.into_iter().map(|(counter, _)| counter).collect()))
}
