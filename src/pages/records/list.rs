//! Links to records, a page at a time.

use super::{
    badge,
    controls::{Pages, archived_chip},
    href,
};
use crate::{
    components::{Each, EmptyState, When},
    state::Session,
    words,
};
use icondata_lu as lu;
use jobsheet_client::State;
use jobsheet_domain::{Record, RecordId};
use leptos::prelude::*;
use std::sync::Arc;

const PAGE_RECORDS: usize = 50;

pub type Find = Box<dyn Fn(&State) -> Vec<Arc<Record>> + Send + Sync>;

/// `find` runs again only when a record changes. `empty` is a title and a hint.
#[component]
pub fn RecordList(
    label: &'static str,
    find: Find,
    empty: (&'static str, &'static str),
) -> impl IntoView {
    let session = Session::current();
    let version = session.select(|state| state.records_version());
    let found = Memo::new(move |_| {
        // A memo that is only tracked is never worked out, and so never fires.
        version.get();
        session.peek(&find)
    });
    let pages = Pages::of(PAGE_RECORDS);
    let total = Signal::derive(move || found.read().len());
    let shown = move || Vec::from_iter(found.read().iter().take(pages.shown()).map(|it| it.id));
    let is_empty = session.select(move |state| state.is_loaded() && total.get() == 0);
    view! {
        <ul class="lines record-list" aria-label=label>
            <Each of=shown key=|id| *id let:id>
                <Line id />
            </Each>
        </ul>
        <When holds=is_empty>
            <EmptyState icon=lu::LuInbox title=empty.0 hint=empty.1 />
        </When>
        {pages.more("Show more", total)}
    }
    .into_any()
}

#[component]
fn Line(id: RecordId) -> impl IntoView {
    let record = Session::current().select(move |state| state.record(id).cloned());
    let cells = move || {
        let record = record.get()?;
        Some(view! {
            <span class="line-body">
                <strong dir="auto">{words::record::name(&record)}</strong>
                " "
                <span class="muted" dir="auto">
                    {words::record::summary(&record)}
                </span>
            </span>
            {record.is_archived.then(archived_chip)}
        })
    };
    view! {
        <li>
            <a href=href(id)>{cells} {badge(move |state| state.badge(id))}</a>
        </li>
    }
    .into_any()
}
