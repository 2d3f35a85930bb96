//! Choosing a record, an asset or one of a few words.

use super::controls::Either;
use crate::{
    components::{Picker, RecordSearch, TextField},
    state::Session,
    words,
};
use jobsheet_domain::{AssetId, Kind, Place, Record, RecordId};
use leptos::{ev::KeyboardEvent, prelude::*};
use std::sync::Arc;

/// A search for a record, or else the one that was chosen.
#[component]
pub fn RecordChoice(
    kind: Kind,
    chosen: Signal<Option<RecordId>>,
    on_pick: Callback<Option<RecordId>>,
) -> impl IntoView {
    let session = Session::current();
    let noun = words::record::kind(kind);
    let name = move || {
        let name = session.read(|state| Some(state.record(chosen.get()?)?.name().to_owned()));
        name.unwrap_or_else(|| "Not on this device".into())
    };
    let is_chosen = Memo::new(move |_| chosen.get().is_some());
    view! {
        <Either holds=is_chosen fallback=move || view! { <Search kind on_pick /> }>
            <div class="chosen">
                <p class="line-body">
                    <span class="muted">{words::capitalised(noun)}</span>
                    <strong dir="auto">{name}</strong>
                </p>
                <button class="button" type="button" on:click=move |_| on_pick.run(None)>
                    {format!("Clear {noun}")}
                </button>
            </div>
        </Either>
    }
    .into_any()
}

#[component]
fn Search(kind: Kind, on_pick: Callback<Option<RecordId>>) -> impl IntoView {
    let text = RwSignal::new(String::new());
    let pick = Callback::new(move |record: Arc<Record>| on_pick.run(Some(record.id)));
    // Enter ends a search, and must not send the form that the search is part of.
    let hold_enter = |event: KeyboardEvent| {
        let target = event_target::<web_sys::Element>(&event);
        if event.key() == "Enter" && target.tag_name() == "INPUT" {
            event.prevent_default();
        }
    };
    view! {
        <div class="stack" on:keydown=hold_enter>
            <TextField
                label=words::capitalised(words::record::kind(kind))
                placeholder="Search by name or address"
                value=text
                on_input=move |typed| text.set(typed)
            />
            <RecordSearch kind text=Signal::from(text) on_pick=pick />
        </div>
    }
    .into_any()
}

/// One of the assets at a place's site. An archived one is listed only while it is the chosen one.
#[component]
pub fn AssetChoice(place: Signal<Option<Place>>, on_pick: Callback<Place>) -> impl IntoView {
    let options = Session::current().select(move |state| {
        let place = place.get();
        let site = place.and_then(|place| state.record(place.site)?.site());
        let chosen = place.and_then(|place| place.asset);
        let assets = site.into_iter().flat_map(|site| &site.assets);
        let assets = assets.filter(|asset| !asset.is_archived || Some(asset.id) == chosen);
        let options = assets.map(|asset| (asset.id.to_string(), words::record::asset(asset)));
        let none = (String::new(), "No particular asset".to_owned());
        Vec::from_iter([none].into_iter().chain(options))
    });
    let value = Signal::derive(move || {
        let asset = place.get().and_then(|place| place.asset);
        asset.as_ref().map(AssetId::to_string).unwrap_or_default()
    });
    let on_pick = Callback::new(move |id: String| {
        if let Some(Place { site, .. }) = place.get_untracked() {
            let asset = id.parse().ok();
            on_pick.run(Place { site, asset });
        }
    });
    view! { <Select label="Asset" options=options.into() value on_pick /> }
}

/// A [`Picker`] of text values, each with its name. It is compiled once for all its uses.
#[component]
pub fn Select(
    label: &'static str,
    options: Signal<Vec<(String, String)>>,
    value: Signal<String>,
    on_pick: Callback<String>,
) -> impl IntoView {
    let names = Signal::derive(move || {
        let names = options.get().into_iter().map(|(_, name)| name);
        Vec::from_iter(names.enumerate())
    });
    let position = Memo::new(move |_| {
        let value = value.get();
        let position = options.read().iter().position(|(it, _)| *it == value);
        position.unwrap_or(0)
    });
    let pick = Callback::new(move |at: usize| {
        let picked = options.read_untracked().get(at).cloned();
        if let Some((value, _)) = picked {
            on_pick.run(value);
        }
    });
    view! { <Picker label options=names value=position.into() on_pick=pick /> }.into_any()
}
