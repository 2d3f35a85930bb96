//! What an import keeps on the device, to outlast a reload and to work with no signal.

use crate::state::{Draft, IMPORT_FIELD, IMPORT_FORM, Session};
use jobsheet_domain::UserId;
use jobsheet_import::Options;
use leptos::prelude::untrack;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// The staff's, as last fetched. Sync does not carry them.
    pub emails: HashMap<UserId, String>,
    pub file: Option<Staged>,
    /// The first of the skipped rows whose reference belongs to a job with another title.
    #[serde(default)]
    pub doubts: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Staged {
    pub id: String,
    pub name: String,
    pub options: Options,
    /// `None` until the user has said to import it.
    pub progress: Option<Progress>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Of the last row that is in the outbox or was there already.
    pub line: u64,
    pub rows: usize,
    pub added: usize,
    #[serde(default)]
    pub doubted: usize,
}

#[derive(Clone, Copy)]
pub struct Shelf(Draft);

impl Shelf {
    pub fn new(session: Session) -> Self {
        Self(Draft::new(session, IMPORT_FORM.into()))
    }

    pub fn load(self) -> Saved {
        serde_json::from_str(&untrack(|| self.0.text(IMPORT_FIELD))).unwrap_or_default()
    }

    pub fn store(self, saved: &Saved) {
        self.0.set(
            IMPORT_FIELD,
            serde_json::to_string(saved).unwrap_or_default(),
        );
    }
}
