//! The records that match what is being typed.

use crate::{state::Session, words};
use jobsheet_domain::{Kind, Property, Record};
use leptos::prelude::*;
use std::sync::Arc;

const MOST_MATCHES: usize = 6;

#[component]
pub fn RecordSearch(
    kind: Kind,
    text: Signal<String>,
    on_pick: Callback<Arc<Record>>,
) -> impl IntoView {
    let session = Session::current();
    let version = session.select(|state| state.records_version());
    let text = Memo::new(move |_| text.get());
    let offer = move |record: Arc<Record>| {
        let name = words::record::name(&record);
        let detail = [Property::Code, Property::Address].map(|it| record.properties.get(it));
        let detail = detail.concat();
        view! {
            <li>
                <button type="button" on:click=move |_| on_pick.run(Arc::clone(&record))>
                    <span dir="auto">{name}</span>
                    " "
                    <span class="muted">{detail}</span>
                </button>
            </li>
        }
    };
    let matches = move || {
        // A memo that is only tracked is never worked out, and so never fires.
        version.get();
        let text = Some(text.get()).filter(|text| !text.trim().is_empty())?;
        let found = session.peek(|state| state.find_records(kind, &text, false));
        let offers = found.into_iter().take(MOST_MATCHES).map(offer);
        Some(view! {
            <ul class="lines matches" aria-label="Matches">
                {offers.collect_view()}
            </ul>
        })
    };
    matches.into_any()
}
