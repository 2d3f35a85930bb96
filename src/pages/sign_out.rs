//! Signing out, and what becomes of unsent work.

use crate::{
    components::{Confirm, FormError},
    state::Session,
    words,
};
use jobsheet_browser::sync::Wake;
use jobsheet_client::State;
use jobsheet_protocol::Counter;
use leptos::{prelude::*, task::spawn_local};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Idle,
    Choosing,
    /// Signs out as soon as nothing is left.
    Syncing,
}

#[component]
pub fn SignOut() -> impl IntoView {
    let session = Session::current();
    let (progress, error) = (RwSignal::new(Progress::Idle), RwSignal::new(None));
    let unsent = session.select(State::unsent_count);
    let leave = move |discard_through: Option<Counter>| {
        spawn_local(async move {
            if let Err(why) = session.tab().sign_out(discard_through).await {
                error.try_set(Some(format!("Not signed out. {}", words::storage(&why))));
            }
        });
    };
    Effect::new(move || {
        if progress.get() == Progress::Syncing && unsent.get() == 0 {
            leave(None);
        }
    });
    let begin = move |_| match unsent.get_untracked() {
        0 => leave(None),
        _ => progress.set(Progress::Choosing),
    };
    let sync = move |_| {
        progress.set(Progress::Syncing);
        session.tab().wake(Wake::Everything);
    };
    let discard = move || leave(Some(session.peek(State::last_counter)));
    let advice = session.select(move |state| match progress.get() {
        Progress::Syncing if state.moving_count() == 0 => {
            "Syncing cannot deliver what is left. Review it under Sync, or keep it."
        }
        Progress::Syncing if session.status.read().failure.is_some() => {
            "The office cannot be reached yet. You will be signed out once everything has synced."
        }
        Progress::Syncing => "Syncing. You will be signed out when that has finished.",
        _ => "Work that you keep stays on this device, and syncs when you next sign in here.",
    });
    let heading = move || {
        let changes = words::count(unsent.get(), "change");
        let verb = if unsent.get() == 1 { "has" } else { "have" };
        format!("{changes} {verb} not reached the office")
    };
    let is_idle = Memo::new(move |_| progress.get() == Progress::Idle);
    let controls = move || match is_idle.get() {
        true => view! {
            <div class="buttons">
                <button class="button" on:click=begin>
                    "Sign out"
                </button>
            </div>
        }
        .into_any(),
        false => view! {
            <div class="confirm" role="group" aria-label="Unsent work">
                <strong>{heading}</strong>
                <p role="status">{advice}</p>
                <div class="buttons">
                    <button class="button primary" on:click=sync>
                        "Sync first"
                    </button>
                    <button class="button" on:click=move |_| leave(None)>
                        "Keep and sign out"
                    </button>
                    <button class="button" on:click=move |_| progress.set(Progress::Idle)>
                        "Stay signed in"
                    </button>
                    <Confirm
                        label="Discard…"
                        question="Discard this work for good? The office may never hear of it."
                        answer="Discard and sign out"
                        on_confirm=discard
                    />
                </div>
            </div>
        }
        .into_any(),
    };
    view! {
        <FormError error />
        {controls}
    }
}
