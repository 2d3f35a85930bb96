//! Half-typed input, which survives a reload.

use super::{Session, lasting};
use jobsheet_client::ActError;
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, de::IgnoredAny};
use std::collections::{HashMap, HashSet};

/// The import screen keeps its state as a draft, which outlasts each import.
pub const IMPORT_FORM: &str = "import";
pub const IMPORT_FIELD: &str = "saved";

/// The text of the inputs that the user has touched, by name.
type Fields = HashMap<String, String>;

/// Every form, by its name.
#[derive(Clone, Copy, Default)]
pub(super) struct Drafts {
    fields: RwSignal<HashMap<String, Fields>>,
    saving: StoredValue<HashSet<String>>,
}

/// One form: its draft, and the outcome of submitting it.
#[derive(Clone, Copy)]
pub struct Draft {
    session: Session,
    name: StoredValue<String>,
    pub error: RwSignal<Option<String>>,
}

impl Drafts {
    /// Takes a form's fields as they are stored.
    pub fn follow(self, name: String, json: Option<String>) {
        match json.and_then(|json| serde_json::from_str(&json).ok()) {
            Some(fields) => self.fields.write().insert(name, fields),
            None => self.fields.write().remove(&name),
        };
    }

    /// The forms that hold work, stored or not. The caller runs again after each change to any.
    pub fn unfinished(self) -> Vec<String> {
        let forms = self.fields.read();
        let unfinished = forms.iter().filter(|(name, fields)| has_work(name, fields));
        unfinished.map(|(name, _)| name.clone()).collect()
    }

    fn peek(self, name: &str) -> Fields {
        let fields = self.fields.read_untracked().get(name).cloned();
        fields.unwrap_or_default()
    }
}

impl Session {
    /// Whether a form holds input that is neither stored nor on its way to the disk.
    pub fn is_unsaved(self, form: &str) -> bool {
        let Drafts { fields, saving } = self.drafts;
        fields.read_untracked().contains_key(form) && !saving.read_value().contains(form)
    }
}

impl Draft {
    pub fn new(session: Session, name: String) -> Self {
        Self {
            session,
            name: StoredValue::new(name),
            error: RwSignal::new(None),
        }
    }

    /// What the user has typed in an input, if they have touched it.
    pub fn typed(self, field: &str) -> Option<String> {
        let drafts = lasting(self.session.drafts.fields).read();
        drafts.get(&*self.name.read_value())?.get(field).cloned()
    }

    pub fn text(self, field: &str) -> String {
        self.typed(field).unwrap_or_default()
    }

    pub fn set(self, field: &str, text: String) {
        let name = self.name.get_value();
        let mut fields = self.session.drafts.peek(&name);
        fields.insert(field.to_owned(), text);
        store(self.session, name, serde_json::to_string(&fields).ok());
    }

    pub fn discard(self) {
        self.error.set(None);
        store(self.session, self.name.get_value(), None);
    }

    /// Clears the form only once `save` has stored it. On failure the input stays, beside the
    /// reason. `then` runs if the form is still on the screen.
    pub fn submit<T>(
        self,
        save: impl Future<Output = Result<T, ActError>> + 'static,
        then: impl FnOnce(T) + 'static,
    ) {
        let (session, name) = (self.session, self.name.get_value());
        // A second tap must not queue it twice.
        if !session.drafts.saving.write_value().insert(name.clone()) {
            return;
        }
        let submitted = session.drafts.peek(&name);
        spawn_local(async move {
            let outcome = save.await;
            session.drafts.saving.write_value().remove(&name);
            // Keep anything typed while a slow disk was busy.
            if outcome.is_ok() && session.drafts.peek(&name) == submitted {
                store(session, name, None);
            }
            let is_shown = !self.name.is_disposed();
            match outcome {
                Ok(value) if is_shown => {
                    self.error.set(None);
                    then(value);
                }
                Ok(_) => {}
                Err(error) if is_shown => self.error.set(Some(session.explain(&error))),
                Err(error) => session.alert.set(Some(session.explain(&error))),
            }
        });
    }
}

/// Whether a stored draft holds anything that its user would miss.
pub(super) fn holds_work(name: &str, json: &str) -> bool {
    has_work(name, &serde_json::from_str(json).unwrap_or_default())
}

fn has_work(name: &str, fields: &Fields) -> bool {
    #[derive(Deserialize)]
    struct Import {
        file: Option<IgnoredAny>,
    }
    match fields.get(IMPORT_FIELD).filter(|_| name == IMPORT_FORM) {
        Some(saved) => serde_json::from_str(saved).is_ok_and(|it: Import| it.file.is_some()),
        None => fields.values().any(|text| !text.trim().is_empty()),
    }
}

fn store(session: Session, name: String, json: Option<String>) {
    session.drafts.follow(name.clone(), json.clone());
    session.tab().save_draft(name, json);
}
