//! The rows of the list that are near the screen.

use super::row::JobRow;
use crate::components::{Each, rows_near_screen};
use jobsheet_client::Listing;
use leptos::prelude::*;

#[component]
pub fn List(listing: Memo<Listing>) -> impl IntoView {
    let list = NodeRef::new();
    let total = Memo::new(move |_| listing.read().jobs.len());
    let drawn = rows_near_screen(list, total);
    let jobs = move || {
        listing
            .read()
            .jobs
            .get(drawn.get())
            .unwrap_or_default()
            .to_vec()
    };
    view! {
        <ul
            class="jobs"
            aria-label="Jobs"
            node_ref=list
            style=("--rows", move || total.get().to_string())
            style=("--rows-above", move || drawn.read().start.to_string())
        >
            <Each of=jobs key=|id| *id let:id>
                <JobRow id />
            </Each>
        </ul>
    }
}
