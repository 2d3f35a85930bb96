//! The intents that are not yet settled, in the order they were done.

use jobsheet_domain::{Action, Intent, UnitId};
use jobsheet_protocol::{Counter, Envelope};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use std::{collections::BTreeMap, ops::Deref, sync::Arc};

/// An intent together with its stored form. A sealed intent is resent as it was stored, even by
/// a later build.
#[derive(Clone, Debug)]
pub struct Queued(Arc<(Envelope, Intent)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub intent: Queued,
    /// Of the job or record, which may leave the device first.
    pub title: String,
    /// [`Head::failures`](crate::head::Head::failures) when it was queued.
    pub(crate) failures_before: u32,
    /// How often it has failed by itself.
    pub(crate) strikes: u32,
    pub aside: Option<Aside>,
    /// The user has asked the server never to apply it.
    pub is_withdrawing: bool,
    /// Applied once, and queued again for a restored server. The replica already shows it.
    pub is_resend: bool,
    /// A photo's `PhotoStored`, which is not sent until the server has confirmed both images.
    pub awaits_upload: bool,
    /// From a file, so the server may have it already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_imported: bool,
    /// The unsent edits and uploads that this deletion made pointless. They return if it is
    /// rejected.
    pub(crate) supersedes: Vec<Queued>,
}

/// Why an entry no longer holds up the queue. It is still tried now and then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aside {
    KeepsFailing,
    /// Something on the way refuses a body of its size.
    TooLarge,
    /// The server is older than the app.
    TooNew,
    /// Neither the server nor the device has the photo's files.
    Lost,
}

/// A stored record that this build cannot decode. It is never deleted or sent.
#[derive(Clone, Debug)]
pub(crate) struct Unreadable {
    pub counter: Counter,
    pub unit: Option<UnitId>,
    pub text: String,
}

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    entries: BTreeMap<Counter, Entry>,
    /// Sorted, and never empty.
    by_unit: FxHashMap<UnitId, Vec<Counter>>,
    pub unreadable: Vec<Unreadable>,
}

impl Outbox {
    /// Decodes each record by itself, so that a bad one costs no other.
    pub fn decode(records: Vec<(Counter, String)>) -> Self {
        let mut outbox = Self::default();
        for (counter, text) in records {
            match serde_json::from_str::<Entry>(&text) {
                Ok(entry) if entry.counter() == counter => outbox.put(entry),
                _ => outbox.unreadable.push(Unreadable::new(counter, text)),
            }
        }
        outbox
    }

    pub fn get(&self, counter: Counter) -> Option<&Entry> {
        self.entries.get(&counter)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Entry> + DoubleEndedIterator {
        self.entries.values()
    }

    pub fn of_unit(&self, unit: UnitId) -> impl DoubleEndedIterator<Item = &Entry> {
        let counters = self.by_unit.get(&unit).into_iter().flatten();
        counters.filter_map(|counter| self.entries.get(counter))
    }

    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        self.by_unit.keys().copied()
    }

    pub fn last_counter(&self) -> Counter {
        let unreadable = self.unreadable.iter().map(|record| record.counter);
        let last = self.entries.keys().next_back().copied();
        unreadable.chain(last).max().unwrap_or(0)
    }

    pub fn put(&mut self, entry: Entry) {
        let counters = self.by_unit.entry(entry.intent.unit).or_default();
        if let Err(at) = counters.binary_search(&entry.counter()) {
            counters.insert(at, entry.counter());
        }
        self.entries.insert(entry.counter(), entry);
    }

    /// Gives the unit of the entry that was removed.
    pub fn remove(&mut self, counter: Counter) -> Option<UnitId> {
        let unit = self.entries.remove(&counter)?.intent.unit;
        let counters = self.by_unit.get_mut(&unit)?;
        counters.remove(counters.binary_search(&counter).ok()?);
        if counters.is_empty() {
            self.by_unit.remove(&unit);
        }
        Some(unit)
    }
}

impl Unreadable {
    pub fn new(counter: Counter, text: String) -> Self {
        #[derive(Deserialize)]
        struct Outline {
            intent: Envelope,
        }
        let outline = serde_json::from_str::<Outline>(&text).ok();
        let unit = outline.map(|outline| outline.intent.unit);
        Self {
            counter,
            unit,
            text,
        }
    }
}

impl Entry {
    pub(crate) fn new(intent: Queued, title: String, failures_before: u32) -> Self {
        Self {
            awaits_upload: matches!(intent.action, Action::PhotoStored(_)),
            intent,
            title,
            failures_before,
            strikes: 0,
            aside: None,
            is_withdrawing: false,
            is_resend: false,
            is_imported: false,
            supersedes: Vec::new(),
        }
    }

    pub fn counter(&self) -> Counter {
        self.intent.envelope().counter
    }
}

impl Queued {
    pub(crate) fn new(counter: Counter, intent: Intent) -> Self {
        Self(Arc::new((Envelope::new(counter, &intent), intent)))
    }

    pub fn envelope(&self) -> &Envelope {
        &self.0.0
    }
}

impl Deref for Queued {
    type Target = Intent;

    fn deref(&self) -> &Intent {
        &self.0.1
    }
}

impl PartialEq for Queued {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl Serialize for Queued {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.envelope().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Queued {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let envelope = Envelope::deserialize(deserializer)?;
        let intent = envelope.open();
        let intent = intent.map_err(|_| D::Error::custom("unreadable intent"))?;
        Ok(Self(Arc::new((envelope, intent))))
    }
}
