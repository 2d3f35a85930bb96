//! How sync is going. Always there and always one height, so nothing jumps under a finger.

use super::Icon;
use crate::{
    state::Session,
    words::{self, Tone},
};
use icondata_lu as lu;
use jobsheet_client::SyncFailure;
use leptos::prelude::*;

#[component]
pub fn Banner() -> impl IntoView {
    let session = Session::current();
    let banner = session.select(move |state| words::banner(&session.status.read(), state));
    let tone = Memo::new(move |_| banner.read().0);
    let look = move || match tone.get() {
        Tone::Calm => ("banner", lu::LuCheckCheck),
        Tone::Busy => ("banner busy", lu::LuRefreshCw),
        Tone::Offline => ("banner waiting", lu::LuCloudOff),
        Tone::Retrying => ("banner waiting", lu::LuClock),
        Tone::Urgent => ("banner urgent", lu::LuTriangleAlert),
    };
    let href = move || match session.status.read().failure {
        Some(SyncFailure::SignedOut) => "/account",
        _ => "/sync",
    };
    view! {
        <div class=move || look().0 role="status">
            <a href=href>
                {move || view! { <Icon icon=look().1 /> }}
                <span>{move || banner.read().1.clone()}</span>
            </a>
        </div>
    }
}
