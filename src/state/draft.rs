//! Half-typed input, which survives a reload.

use super::Session;
use jobsheet_client::ActError;
use leptos::{prelude::*, task::spawn_local};
use std::collections::BTreeMap;

type Fields = BTreeMap<String, String>;

/// One form: its inputs' text by name, and the outcome of submitting it.
#[derive(Clone, Copy)]
pub struct Draft {
    session: Session,
    name: StoredValue<String>,
    /// Only the inputs that the user has touched.
    fields: RwSignal<Fields>,
    is_saving: StoredValue<bool>,
    pub error: RwSignal<Option<String>>,
}

impl Draft {
    pub fn new(session: Session, name: String) -> Self {
        let stored = session.drafts.read_value().get(&name).cloned();
        let fields = stored.and_then(|json| serde_json::from_str(&json).ok());
        Self {
            session,
            name: StoredValue::new(name),
            fields: RwSignal::new(fields.unwrap_or_default()),
            is_saving: StoredValue::new(false),
            error: RwSignal::new(None),
        }
    }

    /// What the user has typed in an input, if they have touched it.
    pub fn typed(self, field: &str) -> Option<String> {
        self.fields.read().get(field).cloned()
    }

    pub fn text(self, field: &str) -> String {
        self.typed(field).unwrap_or_default()
    }

    pub fn is_touched(self) -> bool {
        !self.fields.read().is_empty()
    }

    pub fn set(self, field: &str, text: String) {
        self.fields.write().insert(field.to_owned(), text);
        let json = serde_json::to_string(&*self.fields.read_untracked());
        store(self.session, self.name.get_value(), json.ok());
    }

    pub fn discard(self) {
        self.fields.write().clear();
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
        // A second tap must not queue it twice.
        if std::mem::replace(&mut *self.is_saving.write_value(), true) {
            return;
        }
        let (session, name) = (self.session, self.name.get_value());
        let submitted = self.fields.get_untracked();
        spawn_local(async move {
            let outcome = save.await;
            let is_shown = self.is_saving.try_set_value(false).is_none();
            match outcome {
                Ok(_) if !is_shown => store(session, name, None),
                Ok(value) => {
                    // Keep anything typed while a slow disk was busy.
                    if *self.fields.read_untracked() == submitted {
                        self.discard();
                    }
                    then(value);
                }
                Err(error) if is_shown => self.error.set(Some(session.explain(&error))),
                Err(error) => session.alert.set(Some(session.explain(&error))),
            }
        });
    }
}

fn store(session: Session, name: String, json: Option<String>) {
    match &json {
        Some(json) => session
            .drafts
            .write_value()
            .insert(name.clone(), json.clone()),
        None => session.drafts.write_value().remove(&name),
    };
    spawn_local(async move {
        // The text is still on the screen, and saving it will report a storage failure.
        let tab = session.tab();
        let _ = tab.client.store().save_draft(&name, json.as_deref()).await;
    });
}
