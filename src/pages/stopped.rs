//! The screens that stand in for the app when it cannot run.

use crate::{
    components::Gate,
    state::{Installation, Session},
    words,
};
use jobsheet_browser::{migration::Progress, page};
use jobsheet_client::{State, StorageError};
use leptos::prelude::*;

#[component]
pub fn NeedsHttps() -> impl IntoView {
    view! {
        <Gate title="Jobsheet needs HTTPS">
            <p>
                "Browsers let an app work without signal only on a secure address. Open Jobsheet
                at an address that begins with https://, or ask whoever runs it to set one up."
            </p>
        </Gate>
    }
}

/// Covers whatever screen began the upgrade, which is still there afterwards.
#[component]
pub fn Migrating(progress: RwSignal<Progress>) -> impl IntoView {
    let words = move || match progress.get() {
        Progress::Running => Some(("Updating Jobsheet", "This takes a moment.")),
        Progress::Blocked => Some((
            "Close your other Jobsheet tabs",
            "One of them is holding up this update. It will finish by itself when that tab is \
             closed. Your work is safe.",
        )),
        Progress::Done => None,
    };
    let cover = |(title, text)| {
        view! {
            <div class="cover">
                <Gate title>
                    <p role="alert">{text}</p>
                </Gate>
            </div>
        }
    };
    move || words().map(cover)
}

/// There is no memory-only mode: work that cannot be stored must not look accepted.
#[component]
pub fn Stopped(why: StorageError, session: Option<Session>) -> impl IntoView {
    let unsent = session.map_or(0, |session| session.peek(State::unsent_count));
    // This tab's memory is the only place left that has the work.
    let rescue = session.filter(|_| why == StorageError::Cleared && unsent > 0);
    let (title, text) = match why {
        StorageError::Outdated => (
            "Jobsheet has been updated",
            "Reload this tab to carry on. Your work is safe.".into(),
        ),
        StorageError::Unmigrated => (
            "Jobsheet has not finished updating",
            "Reload this tab to carry on. Your work is safe.".into(),
        ),
        StorageError::Cleared if rescue.is_some() => (
            "This device’s data was cleared",
            format!(
                "That included {}. Download them before you reload, and give the file to the office.",
                words::count(unsent, "unsent change"),
            ),
        ),
        StorageError::Cleared => (
            "This device’s data was cleared",
            "Everything had synced. Reload to download your jobs again.".into(),
        ),
        why => (
            "Jobsheet cannot use this device’s storage",
            words::storage(&why)
                + " It needs storage to keep your work safe. Private browsing can block it.",
        ),
    };
    let download = rescue.map(|session| {
        view! {
            <button class="button" on:click=move |_| session.download_unsent()>
                "Download unsent work"
            </button>
        }
    });
    // A plain reload could bring back this very version.
    let update = Installation::current().update;
    let reload = move |_| {
        update
            .get_untracked()
            .map_or_else(page::reload, |it| it.apply())
    };
    view! {
        <Gate title>
            <p role="alert">{text}</p>
            {download}
            <button class="button primary" on:click=reload>
                "Reload"
            </button>
        </Gate>
    }
}
