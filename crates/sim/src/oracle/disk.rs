//! The work in a device's database, and what each commit does to it.

use super::Oracle;
use crate::names;
use jobsheet_client::{
    Attention, Entry,
    ports::{Records, Write},
};
use jobsheet_domain::{Intent, IntentId};
use jobsheet_protocol::Counter;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

/// What the user did to bring a commit about.
pub enum Cause {
    Act(Intent),
    Retry(Counter),
    Dismiss(Counter),
    SignOut { discard_through: Option<Counter> },
}

/// The work in one device's database.
#[derive(Clone, Default)]
pub struct Disk {
    pub outbox: BTreeMap<Counter, Entry>,
    attention: BTreeMap<Counter, Attention>,
}

/// What one commit did to that.
pub struct Difference {
    pub device: usize,
    pub arrived: Vec<Intent>,
    pub changed: Vec<Intent>,
    pub left: Vec<(Counter, IntentId)>,
    /// Each with its attention item's key.
    pub raised: Vec<(Counter, IntentId)>,
    pub cleared: Vec<(Counter, IntentId)>,
}

impl Disk {
    pub fn queued(&self) -> impl Iterator<Item = IntentId> {
        self.outbox.values().map(|entry| entry.intent.id)
    }

    fn places(&self) -> [Vec<(Counter, IntentId)>; 2] {
        let queued = self.outbox.iter().map(|(key, it)| (*key, it.intent.id));
        let refused = self
            .attention
            .iter()
            .flat_map(|(key, item)| item.refusals().map(|refusal| (*key, refusal.intent.id)));
        [queued.collect(), refused.collect()]
    }
}

fn write<T: DeserializeOwned>(table: &mut BTreeMap<Counter, T>, records: &Records) {
    table.retain(|key, _| !records.delete.iter().any(|keys| keys.contains(key)));
    for (key, json) in &records.put {
        table.insert(
            *key,
            serde_json::from_str(json).expect("a stored record decodes"),
        );
    }
}

fn without<T: Copy + PartialEq>(all: &[T], others: &[T]) -> Vec<T> {
    Vec::from_iter(all.iter().copied().filter(|it| !others.contains(it)))
}

impl Oracle {
    pub(super) fn difference(&mut self, device: usize, commit: &Write) -> Difference {
        let disk = &mut self.disks[device];
        let [queued, refused] = disk.places();
        write(&mut disk.outbox, &commit.outbox);
        write(&mut disk.attention, &commit.attention);
        let [now_queued, now_refused] = disk.places();
        let put = commit.outbox.put.iter().map(|(key, _)| &disk.outbox[key]);
        let (old, new): (Vec<_>, Vec<_>) =
            put.partition(|it| queued.contains(&(it.counter(), it.intent.id)));
        let intents = |entries: Vec<&Entry>| {
            Vec::from_iter(entries.iter().map(|it| Intent::clone(&it.intent)))
        };
        let (mut changed, arrived) = (intents(old), intents(new));
        changed.retain(|it| self.ledger[&it.id].intent != *it);
        Difference {
            device,
            arrived,
            changed,
            left: without(&queued, &now_queued),
            raised: without(&now_refused, &refused),
            cleared: without(&refused, &now_refused),
        }
    }
}

impl Difference {
    pub fn describe(&self, cause: Option<&Cause>) -> String {
        let mut text = match cause {
            Some(Cause::Act(intent)) => format!("accepts {}", names::intent(intent)),
            Some(Cause::Retry(_)) => "retries".into(),
            Some(Cause::Dismiss(_)) => "dismisses".into(),
            Some(Cause::SignOut { .. }) => "purges".into(),
            None => "stores".into(),
        };
        let of_intents = |all: &[Intent]| Vec::from_iter(all.iter().map(|it| it.id.0));
        let of_places = |all: &[(Counter, IntentId)]| Vec::from_iter(all.iter().map(|it| it.1.0));
        for (word, ids) in [
            ("queued", of_intents(&self.arrived)),
            ("changed", of_intents(&self.changed)),
            ("unqueued", of_places(&self.left)),
            ("raised", of_places(&self.raised)),
            ("cleared", of_places(&self.cleared)),
        ] {
            if !ids.is_empty() {
                text += &format!(", {word} {}", names::ids(ids.into_iter()));
            }
        }
        text
    }
}
