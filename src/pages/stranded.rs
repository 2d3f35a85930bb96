//! On the sign-in page: the work that disabled users have left on this device.

use crate::{components::FormError, words};
use jobsheet_browser::account::Stranded;
use leptos::{prelude::*, task::spawn_local};
use std::rc::Rc;

#[component]
pub fn StrandedWork() -> impl IntoView {
    let found = RwSignal::new_local(Vec::new());
    spawn_local(async move {
        found.try_set(Stranded::all().await.into_iter().map(Rc::new).collect());
    });
    move || found.get().into_iter().map(offer).collect_view()
}

fn offer(work: Rc<Stranded>) -> AnyView {
    let error = RwSignal::new(None);
    let changes = words::count(work.unsent_count, "unsent change");
    let heading = format!("{} has {changes} on this device", work.name);
    let download = move |_| {
        let work = Rc::clone(&work);
        spawn_local(async move {
            let has_begun = work.download().await;
            error.try_set((!has_begun).then(|| words::DOWNLOAD_REFUSED.into()));
        });
    };
    view! {
        <div class="confirm" role="group" aria-label="Unsent work">
            <strong>{heading}</strong>
            <p>"The account was disabled. Download the work, and give the file to the office."</p>
            <FormError error />
            <button class="button" on:click=download>
                "Download unsent work"
            </button>
        </div>
    }
    .into_any()
}
