//! The browser's offers to update and to install the app.

use jobsheet_browser::shell::{self, InstallOffer, Update};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Installation {
    pub update: RwSignal<Option<Update>, LocalStorage>,
    pub offer: RwSignal<Option<InstallOffer>, LocalStorage>,
}

impl Installation {
    pub fn watch() -> Self {
        let (update, offer) = (RwSignal::new_local(None), RwSignal::new_local(None));
        shell::register(move |ready| update.set(ready));
        shell::on_install_offer(move |latest| offer.set(latest));
        Self { update, offer }
    }

    pub fn current() -> Self {
        expect_context()
    }
}
