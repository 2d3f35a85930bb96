//! One version's files, each with its size and hash.

use crate::{OFFICE_SCRIPT, OFFICE_WASM};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

const ICONS: &str = "/icons/";

/// The SHA-256 of a manifest's entries, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Version(pub String);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: Version,
    /// In order of path.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// From the root of the site, with a leading slash.
    pub path: String,
    /// In hexadecimal.
    pub sha256: String,
    pub size_bytes: usize,
}

impl Manifest {
    /// The same entries give the same version, in whatever order they come.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        let listing: String = entries
            .iter()
            .map(|entry| format!("{} {}\n", entry.sha256, entry.path))
            .collect();
        Self {
            version: Version(sha256(listing.as_bytes())),
            entries,
        }
    }

    /// The app's own module, which also runs in its workers.
    pub fn wasm(&self) -> Option<&Entry> {
        self.required().find(|entry| entry.path.ends_with(".wasm"))
    }

    /// What every device holds. An icon for the home screen is kept only once it is asked for.
    pub fn required(&self) -> impl Iterator<Item = &Entry> {
        let is_optional = |entry: &Entry| entry.is_for_office() || entry.path.starts_with(ICONS);
        self.entries.iter().filter(move |entry| !is_optional(entry))
    }

    pub fn for_office(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_for_office())
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.path == path)
    }
}

impl Entry {
    pub fn new(path: impl Into<String>, content: &[u8]) -> Self {
        Self {
            path: path.into(),
            sha256: sha256(content),
            size_bytes: content.len(),
        }
    }

    fn is_for_office(&self) -> bool {
        [OFFICE_SCRIPT, OFFICE_WASM].contains(&self.path.as_str())
    }

    pub fn matches(&self, content: &[u8]) -> bool {
        content.len() == self.size_bytes && sha256(content) == self.sha256
    }
}

fn sha256(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(files: &[(&str, &str)]) -> Version {
        let entries = files
            .iter()
            .map(|(path, text)| Entry::new(*path, text.as_bytes()));
        Manifest::new(entries.collect()).version
    }

    #[test]
    fn version_ignores_the_order_of_files() {
        assert_eq!(
            version(&[("/a", "1"), ("/b", "2")]),
            version(&[("/b", "2"), ("/a", "1")])
        );
    }

    #[test]
    fn version_follows_content_and_names() {
        assert_ne!(version(&[("/a", "1")]), version(&[("/a", "2")]));
        assert_ne!(version(&[("/a", "1")]), version(&[("/b", "1")]));
    }

    #[test]
    fn truncated_or_altered_content_does_not_match() {
        let entry = Entry::new("/app.js", b"start()");
        assert!(entry.matches(b"start()"));
        assert!(!entry.matches(b"start("));
        assert!(!entry.matches(b"<html/>"));
    }
}
