//! The contract of [`Host`].
//!
//! A browser has one device-wide database, which the app is using too. So the cases keep to their
//! own keys and locks.

use super::{Breach, ODD_TEXT, Report, Rig, SEEDS, Verdict, pick, same, too_much_text};
use crate::device::Device;
use fastrand::Rng;
use futures::future::{Either, join, join_all, select};
use jobsheet_wal::{Fault, Host, Records, Refusal, Trouble};
use std::{fmt::Debug, pin::pin};

const OURS: &str = "conformance/";
const RACING_UPDATES: u32 = 8;
const STEPS: u32 = 25;
/// Letting go of a lock takes a few transactions at most.
const RELEASE_TRIES: u32 = 200;

/// `None` deletes.
type Edit<'a> = (&'a str, Option<&'a str>);

pub trait Subject: Host<Error: Debug + PartialEq> {}

impl<H: Host<Error: Debug + PartialEq>> Subject for H {}

pub async fn check_host<H: Host<Error: Debug + PartialEq>>(rig: &impl Rig<Handle = H>) -> Report {
    run_cases! {
        rig,
        an_update_reaches_the_other_handle_whole(),
        a_refused_update_writes_nothing(),
        a_full_disk_takes_none_of_an_update(rig),
        racing_updates_lose_nothing(),
        odd_keys_are_in_order_and_can_be_found(),
        an_owner_keeps_its_name(),
        a_lock_has_one_holder_until_it_is_dropped(),
        a_lock_waits_for_a_running_holder(),
        random_updates_match_the_device_in_memory(),
    }
}

async fn an_update_reaches_the_other_handle_whole([a, b]: &[impl Subject; 2]) -> Verdict {
    reset(a, &[("b", "1"), ("c", "2"), ("d", "3")]).await?;
    expect(b, &[("b", "1"), ("c", "2"), ("d", "3")]).await?;
    let (added, replaced, removed) = (("a", Some("4")), ("b", Some("5")), ("c", None));
    let brief = [("e", Some("6")), ("e", None), ("absent", None)];
    update(a, &[&[added, replaced, removed], &brief[..]].concat()).await?;
    expect(b, &[("a", "4"), ("b", "5"), ("d", "3")]).await
}

async fn a_refused_update_writes_nothing([a, b]: &[impl Subject; 2]) -> Verdict {
    reset(a, &[("a", "1"), ("b", "2")]).await?;
    let change = |records: &mut Records| {
        apply(records, &[("a", None), ("b", Some("3")), ("c", Some("4"))])?;
        Err(Refusal::Stale)
    };
    let outcome = a.update(&change).await;
    let trouble = outcome.as_ref().err().and_then(Fault::trouble);
    same("a refusal's trouble", trouble, None)?;
    same("an update", outcome, Err(Refusal::Stale.into()))?;
    expect(b, &[("a", "1"), ("b", "2")]).await
}

async fn a_full_disk_takes_none_of_an_update(
    [a, b]: &[impl Subject; 2],
    rig: &impl Rig,
) -> Verdict {
    reset(a, &[("a", "1"), ("b", "2")]).await?;
    let large = too_much_text();
    let edits = [("a", None), ("b", Some("3")), ("c", Some(&*large))];
    rig.set_full(true).await?;
    let outcome = a.update(&|records| apply(records, &edits)).await;
    let kept = expect(b, &[("a", "1"), ("b", "2")]).await;
    rig.set_full(false).await?;
    let trouble = outcome.map_err(|error| error.trouble());
    same("an update", trouble, Err(Some(Trouble::StorageFull)))?;
    kept?;
    update(a, &edits[..2]).await?;
    expect(b, &[("b", "3")]).await
}

async fn racing_updates_lose_nothing(handles: &[impl Subject; 2]) -> Verdict {
    reset(&handles[0], &[]).await?;
    let key = [OURS, "tally"].concat();
    let add = |records: &mut Records| {
        let tally = records.get_at::<String>(&key).unwrap_or_default();
        apply(records, &[("tally", Some(&(tally + "|")))])
    };
    let tabs = handles.iter().cycle().take(RACING_UPDATES as usize);
    for outcome in join_all(tabs.map(|tab| tab.update(&add))).await {
        outcome.map_err(Breach::failed)?;
    }
    let tally = "|".repeat(RACING_UPDATES as usize);
    expect(&handles[1], &[("tally", &tally)]).await
}

async fn odd_keys_are_in_order_and_can_be_found([a, b]: &[impl Subject; 2]) -> Verdict {
    let mut all = ODD_TEXT.map(|text| (text, text));
    reset(a, &all).await?;
    all.sort_unstable();
    expect(b, &all).await?;
    update(b, &ODD_TEXT.map(|text| (text, None))).await?;
    expect(a, &[]).await
}

async fn an_owner_keeps_its_name([a, _]: &[impl Subject; 2]) -> Verdict {
    same("an empty name", a.owner().is_empty(), false)?;
    same("a clone's name", a.clone().owner(), a.owner())
}

async fn a_lock_has_one_holder_until_it_is_dropped([a, b]: &[impl Subject; 2]) -> Verdict {
    let name = "conformance-tried";
    let (first, second) = join(a.try_lock(name), b.try_lock(name)).await;
    same("the holders", first.iter().chain(&second).count(), 1)?;
    for tab in [a, b] {
        same("a held lock", tab.try_lock(name).await.is_some(), false)?;
    }
    let other = b.try_lock("conformance-other").await;
    same("another lock", other.is_some(), true)?;
    drop((first, second));
    for _ in 0..RELEASE_TRIES {
        if b.try_lock(name).await.is_some() {
            return Ok(());
        }
    }
    Err(Breach("a dropped lock is still held".into()))
}

async fn a_lock_waits_for_a_running_holder([a, b]: &[impl Subject; 2]) -> Verdict {
    let name = "conformance-awaited";
    let held = a.lock(name).await;
    let work = async {
        for _ in 0..RACING_UPDATES {
            reset(a, &[("work", "done")]).await?;
        }
        Ok(())
    };
    let (waiter, work) = (pin!(b.lock(name)), pin!(work));
    let Either::Right((worked, waiter)) = select(waiter, work).await else {
        return Err(Breach("the lock was taken from a running holder".into()));
    };
    drop(held);
    let _held = waiter.await;
    same("the waiter's lock", a.try_lock(name).await.is_some(), false)?;
    worked
}

async fn random_updates_match_the_device_in_memory(handles: &[impl Subject; 2]) -> Verdict {
    for seed in SEEDS {
        let (dice, model) = (&mut Rng::with_seed(seed), Device::new().tab("model").0);
        reset(&handles[0], &[]).await?;
        for step in 1..=STEPS {
            let tab = &handles[usize::from(dice.bool())];
            let verdict = compare(tab, &model, dice).await;
            verdict.map_err(|breach| breach.at(seed, step))?;
        }
    }
    Ok(())
}

async fn compare(tab: &impl Subject, model: &impl Subject, dice: &mut Rng) -> Verdict {
    let edits = [(); 3].map(|()| {
        let (key, text) = (pick(dice, &ODD_TEXT), pick(dice, &ODD_TEXT));
        (key, (dice.u8(..3) > 0).then_some(text))
    });
    let verdict = pick(dice, &[Ok(()), Ok(()), Ok(()), Err(Refusal::Stale)]);
    let change = |records: &mut Records| apply(records, &edits).and(verdict);
    let expected = model.update(&change).await.is_ok();
    same("an update", tab.update(&change).await.is_ok(), expected)?;
    same("the records", ours(tab).await?, ours(model).await?)
}

fn apply(records: &mut Records, edits: &[Edit]) -> Result<(), Refusal> {
    for (key, text) in edits {
        let key = [OURS, key].concat();
        match text {
            Some(text) => records.put_at(&key, text),
            None => records.remove(&key),
        }
    }
    Ok(())
}

async fn update(tab: &impl Subject, edits: &[Edit<'_>]) -> Verdict {
    let outcome = tab.update(&|records| apply(records, edits)).await;
    outcome.map_err(Breach::failed)
}

/// Leaves only these among our records.
async fn reset(tab: &impl Subject, records: &[(&str, &str)]) -> Verdict {
    let old = ours(tab).await?;
    let removals = old.iter().map(|(key, _)| (key.as_str(), None));
    let additions = records.iter().map(|(key, text)| (*key, Some(*text)));
    update(tab, &Vec::from_iter(removals.chain(additions))).await
}

/// Lists the keys, then looks each up, which fails if they were out of order.
async fn ours(tab: &impl Subject) -> Result<Vec<(String, Option<String>)>, Breach> {
    let records = tab.read().await.map_err(Breach::failed)?;
    let find = |(key, _): (&str, &str)| (key.into(), records.get_at(&[OURS, key].concat()));
    Ok(records.under(OURS).map(find).collect())
}

async fn expect(tab: &impl Subject, records: &[(&str, &str)]) -> Verdict {
    let own = |&(key, text): &(&str, &str)| (key.to_owned(), Some(text.to_owned()));
    let expected = Vec::from_iter(records.iter().map(own));
    same("the records", ours(tab).await?, expected)
}
