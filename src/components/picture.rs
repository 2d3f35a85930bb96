//! One of a job's images, from the device or else from the server.

use super::Icon;
use crate::state::{Session, lasting};
use icondata_lu as lu;
use jobsheet_browser::photos::ImageUrl;
use jobsheet_domain::{Digest, JobId};
use leptos::{prelude::*, task::spawn_local};

/// How the pictures below the provider stand.
#[derive(Clone, Copy, Default)]
pub struct Pictures {
    pub loading: RwSignal<usize>,
    pub missing: RwSignal<usize>,
    pub look_again: Trigger,
}

enum Found {
    NotYet,
    Image(ImageUrl),
    Nothing,
}

/// `is_on_its_way` holds while the server is waiting for the file.
#[component]
pub fn Picture(
    job: JobId,
    image: Digest,
    #[prop(into)] alt: Signal<String>,
    #[prop(into)] is_on_its_way: Signal<bool>,
) -> impl IntoView {
    let session = Session::current();
    let found = RwSignal::new_local(Found::NotYet);
    let Pictures {
        loading,
        missing,
        look_again,
    } = use_context().unwrap_or_default();
    let is_connected = Memo::new(move |_| lasting(session.status).read().failure.is_none());
    let is_on_its_way = Memo::new(move |_| is_on_its_way.get());
    let has_image = move || found.try_with_untracked(|it| matches!(it, Found::Image(_)));
    Effect::new(move || {
        // Either changing is a reason to look again.
        let _ = (is_connected.get(), is_on_its_way.get());
        look_again.track();
        if has_image() != Some(false) {
            return;
        }
        let image = image.clone();
        *loading.write() += 1;
        spawn_local(async move {
            let url = session.tab().image(job, &image).await;
            if has_image() == Some(false) {
                found.set(url.map_or(Found::Nothing, Found::Image));
            }
            loading.try_update(|count| *count -= 1);
        });
    });
    Effect::new(move || {
        if matches!(*found.read(), Found::Nothing) {
            *missing.write() += 1;
            on_cleanup(move || missing.try_update(|count| *count -= 1).unwrap_or_default());
        }
    });
    let absence = move || match is_on_its_way.get() {
        true => "Not uploaded yet",
        false => "Not on this device",
    };
    let picture = move || match &*found.read() {
        Found::Image(url) => view! { <img src=url.as_str().to_owned() alt=alt /> }.into_any(),
        Found::NotYet => view! { <span class="unseen">{alt}</span> }.into_any(),
        Found::Nothing => view! {
            <Icon icon=lu::LuImageOff />
            <span class="unseen">{alt}</span>
            {absence}
        }
        .into_any(),
    };
    view! { <span class="picture">{picture}</span> }.into_any()
}
