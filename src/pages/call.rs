//! The parts of a form that goes straight to the server, and not through the outbox.

use crate::components::{FormError, Kind, TextField};
use jobsheet_browser::account::AccountError;
use leptos::{prelude::*, task::spawn_local};

/// Not a draft: nothing typed here is stored on the device.
pub fn field(label: &'static str, kind: Kind, value: RwSignal<String>) -> AnyView {
    view! { <TextField label kind value on_input=move |text| value.set(text) /> }.into_any()
}

/// A form's request to the server.
pub struct Call<T: 'static> {
    is_running: RwSignal<bool>,
    error: RwSignal<Option<String>>,
    on_success: Callback<T>,
    explain: fn(&AccountError) -> String,
}

impl<T> Clone for Call<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Call<T> {}

impl<T> Call<T> {
    pub fn new(on_success: Callback<T>, explain: fn(&AccountError) -> String) -> Self {
        Self {
            is_running: RwSignal::new(false),
            error: RwSignal::new(None),
            on_success,
            explain,
        }
    }

    pub fn run(self, call: impl Future<Output = Result<T, AccountError>> + 'static) {
        self.is_running.set(true);
        self.error.set(None);
        spawn_local(async move {
            let outcome = call.await;
            self.is_running.try_set(false);
            match outcome {
                Ok(answer) => drop(self.on_success.try_run(answer)),
                Err(error) => drop(self.error.try_set(Some((self.explain)(&error)))),
            }
        });
    }

    pub fn is_running(self) -> bool {
        self.is_running.get()
    }

    pub fn error(self) -> AnyView {
        view! { <FormError error=self.error /> }.into_any()
    }

    pub fn controls(self, label: &'static str) -> impl IntoView {
        view! {
            {self.error()}
            <button class="button primary" disabled=self.is_running>
                {label}
            </button>
        }
    }
}
