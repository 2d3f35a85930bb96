//! What recovery has found, and what the device has to tell its user.

use jobsheet_browser::{
    notice::{self, Notice},
    recovery::{self, Report},
};
use leptos::{prelude::*, task::spawn_local};

#[derive(Clone, Copy)]
pub struct Upkeep {
    pub notice: RwSignal<Option<Notice>>,
    pub recovery: RwSignal<Option<Report>>,
    pub needs_repair: Memo<bool>,
}

impl Upkeep {
    pub fn watch() -> Self {
        let recovery = RwSignal::new(None::<Report>);
        recovery::on_report(move |report| recovery.set(Some(report)));
        Self {
            notice: RwSignal::new(None),
            recovery,
            needs_repair: Memo::new(move |_| recovery.get().is_some_and(|last| last.repairs > 0)),
        }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn dismiss_notice(self) {
        self.notice.set(None);
        // If this fails, it is only shown once more.
        spawn_local(async { drop(notice::dismiss().await) });
    }
}
