//! An admin's changes to who may use Jobsheet. They go straight to the server.

use crate::{pages::call::Call, words};
use jobsheet_browser::remote;
use jobsheet_protocol::{AccessChange, paths};
use leptos::prelude::*;

/// One for each row, so that a refusal is shown beside what was pressed.
#[derive(Clone, Copy)]
pub struct Access(pub Call<()>);

impl Access {
    pub fn new(on_changed: Callback<()>) -> Self {
        Self(Call::new(on_changed, words::account))
    }

    pub fn change(self, change: AccessChange) {
        self.0
            .run(async move { remote::post(paths::ACCESS, &change).await });
    }
}
