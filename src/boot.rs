//! From an empty page to the first screen, with no wait on the network.

use crate::{
    components::{Gate, Shell},
    pages::{AccountPage, EditJobPage, JobPage, JobsPage, NewJobPage, NotFound, SignIn, SyncPage},
    state::{Installation, Session},
    words,
};
use jobsheet_browser::{account, page, shell};
use jobsheet_client::StorageError;
use jobsheet_protocol::Profile;
use leptos::{prelude::*, task::spawn_local};
use leptos_router::{
    components::{FlatRoutes, Route, Router},
    path,
};

#[derive(Clone)]
enum Stage {
    Opening,
    Failed(StorageError),
    SignedOut,
    SignedIn(Session),
}

#[component]
pub fn App() -> impl IntoView {
    if !shell::is_secure() {
        return view! { <NeedsHttps /> }.into_any();
    }
    provide_context(Installation::watch());
    let stage = RwSignal::new(Stage::Opening);
    let enter = move |profile: Result<Option<Profile>, StorageError>| async move {
        stage.set(match profile {
            Ok(Some(profile)) => match Session::open(profile).await {
                Ok(session) => Stage::SignedIn(session),
                Err(error) => Stage::Failed(error),
            },
            Ok(None) => Stage::SignedOut,
            Err(error) => Stage::Failed(error),
        });
    };
    spawn_local(async move { enter(account::remembered().await).await });
    account::on_change(move |user| match stage.get_untracked() {
        Stage::SignedIn(session) => session.follow_account(user),
        _ => page::reload(),
    });
    let on_signed_in = Callback::new(move |profile| spawn_local(enter(Ok(Some(profile)))));

    let screen = move || match stage.get() {
        Stage::Opening => ().into_any(),
        Stage::Failed(error) => view! { <CannotOpen error /> }.into_any(),
        Stage::SignedOut => view! { <SignIn on_signed_in /> }.into_any(),
        Stage::SignedIn(session) => view! { <Screens session /> }.into_any(),
    };
    view! { <Router>{screen}</Router> }.into_any()
}

#[component]
fn Screens(session: Session) -> impl IntoView {
    provide_context(session);
    session.start();
    view! {
        <Shell>
            <FlatRoutes fallback=NotFound>
                <Route path=path!("/") view=JobsPage />
                <Route path=path!("/jobs/new") view=NewJobPage />
                <Route path=path!("/jobs/:id") view=JobPage />
                <Route path=path!("/jobs/:id/edit") view=EditJobPage />
                <Route path=path!("/sync") view=SyncPage />
                <Route path=path!("/account") view=AccountPage />
            </FlatRoutes>
        </Shell>
    }
}

#[component]
fn NeedsHttps() -> impl IntoView {
    view! {
        <Gate title="Jobsheet needs HTTPS">
            <p>
                "Browsers let an app work without signal only on a secure address. Open Jobsheet
                at an address that begins with https://, or ask whoever runs it to set one up."
            </p>
        </Gate>
    }
}

/// There is no memory-only mode: work that cannot be stored must not look accepted.
#[component]
fn CannotOpen(error: StorageError) -> impl IntoView {
    view! {
        <Gate title="Jobsheet cannot use this device’s storage">
            <p role="alert">{words::storage(&error)}</p>
            <p>"It needs storage to keep your work safe. Private browsing can block it."</p>
            <button class="button primary" on:click=|_| page::reload()>
                "Reload"
            </button>
        </Gate>
    }
}
