//! The same random calls, on the store under test and on the one in memory.

use super::{Contents, MAX_KEY, bare, head, image, key, same_snapshot, settled};
use crate::{
    MemoryStore,
    conformance::{ODD_TEXT, Rig, SEEDS, Verdict, pick, same},
};
use fastrand::Rng;
use jobsheet_client::ports::{Packs, Records, Revision, Store, Write};
use jobsheet_protocol::Counter;

const STEPS: u32 = 40;
/// Few, so that calls meet each other's keys and edges.
const COUNTERS: [Counter; 7] = [0, 1, 2, 3, 9, 10, Counter::MAX];
const NUMBERS: [i64; 9] = [-MAX_KEY, -2, -1, 0, 1, 10, 1 << 32, MAX_KEY - 1, MAX_KEY];

pub async fn random_calls_match_the_store_in_memory<S: Store>(
    first: &[S; 2],
    rig: &impl Rig<Handle = S>,
) -> Verdict {
    compare(first, SEEDS[0]).await?;
    for seed in &SEEDS[1..] {
        compare(&rig.fresh().await?, *seed).await?;
    }
    Ok(())
}

async fn compare(handles: &[impl Store; 2], seed: u64) -> Verdict {
    let (dice, model) = (&mut Rng::with_seed(seed), MemoryStore::default());
    for step in 1..=STEPS {
        let store = &handles[usize::from(dice.bool())];
        let verdict = call(store, &model, dice, step).await;
        verdict.map_err(|breach| breach.at(seed, step))?;
    }
    Ok(())
}

async fn call(store: &impl Store, model: &MemoryStore, dice: &mut Rng, step: u32) -> Verdict {
    let base = match dice.u8(..8) {
        0 => None,
        1 => Some(head(dice.u32(..step))),
        _ => model.0.borrow().head.clone(),
    };
    if dice.u8(..5) == 0 {
        let (base, keys) = (base.as_deref(), some(dice, |d| key(d.u8(..2), d.u8(..2))));
        let expected = model.evict(base, &keys).await;
        same("an eviction", store.evict(base, &keys).await, expected)?;
    } else {
        let write = write(dice, base, step);
        let expected = model.commit(&write).await;
        same("a commit", store.commit(&write).await, expected)?;
    }
    let packs = match dice.bool() {
        true => Packs::Within(pick(dice, &NUMBERS)..=pick(dice, &NUMBERS)),
        false => Packs::WrittenAfter(dice.u32(..=step)),
    };
    same_snapshot(&store.read(packs.clone()).await?, &model.read(packs).await?)?;
    Contents::of(model).await?.are_in(store).await
}

fn write(dice: &mut Rng, base: Option<String>, revision: Revision) -> Write {
    let text = format!("{}{revision}", pick(dice, &ODD_TEXT));
    let history = settled(pick(dice, &NUMBERS), &text, pick(dice, &NUMBERS[..6]));
    Write {
        base,
        people: dice.bool().then(|| text.clone()),
        outbox: records(dice, &text),
        attention: records(dice, &text),
        clear_packs: dice.u8(..8) == 0,
        packs: some(dice, |d| {
            (pick(d, &NUMBERS), d.u16(..).to_be_bytes().into())
        }),
        history: history.filter(|_| dice.bool()),
        images: some(dice, |d| image(d.u8(..2), d.u8(..2), [d.u8(..)])),
        ..bare(revision)
    }
}

fn records(dice: &mut Rng, text: &str) -> Records {
    let delete = some(dice, |d| pick(d, &COUNTERS)..=pick(d, &COUNTERS));
    let mut put = some(dice, |d| (pick(d, &COUNTERS), text.to_owned()));
    put.retain(|(key, _)| !delete.iter().any(|keys| keys.contains(key)));
    Records { put, delete }
}

fn some<T>(dice: &mut Rng, draw: impl Fn(&mut Rng) -> T) -> Vec<T> {
    (0..dice.u8(..3)).map(|_| draw(dice)).collect()
}
