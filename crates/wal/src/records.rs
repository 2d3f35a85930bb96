//! Everything in the device-wide database, as one transaction sees it.

use serde::{Serialize, de::DeserializeOwned};

/// A value of which a device has at most one.
pub trait Record: Serialize + DeserializeOwned {
    const KEY: &'static str;
}

/// JSON by key. The log lives among the records that its operations change, so a step and its
/// effect on them commit together.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// In order of key.
    entries: Vec<(String, String)>,
    changed: Vec<String>,
}

impl Records {
    /// `entries` must be in order of key.
    pub fn new(entries: Vec<(String, String)>) -> Self {
        Self {
            entries,
            changed: Vec::new(),
        }
    }

    /// A record that does not decode counts as absent, so that it cannot stop the app opening.
    pub fn get<R: Record>(&self) -> Option<R> {
        self.get_at(R::KEY)
    }

    pub fn put<R: Record>(&mut self, record: &R) {
        self.put_at(R::KEY, record);
    }

    /// Changes a record, starting from its default if there is none.
    pub fn edit<R: Record + Default, T>(&mut self, change: impl FnOnce(&mut R) -> T) -> T {
        let mut record = self.get().unwrap_or_default();
        let value = change(&mut record);
        self.put(&record);
        value
    }

    pub fn get_at<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.text(key)?).ok()
    }

    pub fn put_at(&mut self, key: &str, value: &impl Serialize) {
        self.set(key, Some(json(value)));
    }

    pub fn remove(&mut self, key: &str) {
        self.set(key, None);
    }

    /// The records whose keys begin with `prefix`: the rest of each key, and its JSON.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let entries = self.entries.iter();
        entries.filter_map(move |(key, text)| Some((key.strip_prefix(prefix)?, text.as_str())))
    }

    /// What the store must write, with `None` for a deletion.
    pub fn changes(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.changed.iter().map(|key| (&**key, self.text(key)))
    }

    fn text(&self, key: &str) -> Option<&str> {
        Some(&self.entries[self.find(key).ok()?].1)
    }

    fn find(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|entry| (*entry.0).cmp(key))
    }

    fn set(&mut self, key: &str, text: Option<String>) {
        match (self.find(key), text) {
            (Ok(at), Some(text)) if self.entries[at].1 != text => self.entries[at].1 = text,
            (Ok(at), None) => drop(self.entries.remove(at)),
            (Err(at), Some(text)) => self.entries.insert(at, (key.into(), text)),
            _ => return,
        }
        self.changed.push(key.into());
    }
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored records are plain data")
}
