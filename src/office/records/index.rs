//! `/records`: the office's lists, one kind at a time.

use crate::{
    components::{Icon, PageTitle},
    pages::{
        for_office,
        records::{Checkbox, Find, RecordList, Shelf, href, replace_page},
    },
    state::lasting,
    words,
};
use icondata_lu as lu;
use jobsheet_domain::{Kind, RecordId};
use leptos::prelude::*;
use leptos_router::hooks::use_location;

pub fn page() -> AnyView {
    for_office(|| Index().into_any())
}

#[component]
fn Index() -> impl IntoView {
    // In the address, so that coming back from a record shows the list that it is in.
    let query = ArcMemo::from(use_location().query);
    let slug = Memo::new(move |_| {
        let kind = lasting(query.clone()).read().get("kind");
        kind.unwrap_or_default()
    });
    let shelf = Signal::derive(move || Shelf::named(&slug.read()).unwrap_or(Shelf::ALL[0]));
    let (text, with_archived) = (RwSignal::new(String::new()), RwSignal::new(false));
    let new_href = move || format!("/records/new/{}", shelf.get().slug);
    let search_label = move || format!("Search {}", shelf.get().label.to_lowercase());
    view! {
        <div class="page narrow">
            <header class="page-head record-head">
                <PageTitle title="Records" />
                <div class="buttons">
                    <a class="button" href=href(RecordId::LETTERHEAD)>
                        "Letterhead"
                    </a>
                    <a class="button primary" href=new_href>
                        {move || format!("New {}", words::record::kind(shelf.get().kind))}
                    </a>
                </div>
            </header>
            <div class="toolbar">
                <Tabs shown=shelf text />
                <div class="search">
                    <Icon icon=lu::LuSearch />
                    <input
                        type="search"
                        dir="auto"
                        aria-label=search_label
                        placeholder=search_label
                        prop:value=move || text.get()
                        on:input=move |event| text.set(event_target_value(&event))
                    />
                </div>
            </div>
            <Checkbox
                label="Show archived"
                is_checked=with_archived.into()
                on_change=Callback::new(move |is_on| with_archived.set(is_on))
            />
            <div class="card">{move || list(shelf.get(), text.get(), with_archived.get())}</div>
        </div>
    }
    .into_any()
}

#[component]
fn Tabs(shown: Signal<Shelf>, text: RwSignal<String>) -> impl IntoView {
    let go = replace_page();
    let tab = |shelf: Shelf| {
        let is_shown = move || (shown.get().kind == shelf.kind).to_string();
        let choose = move |_| {
            text.set(String::new());
            go.run(shelf.href());
        };
        view! {
            <button aria-pressed=is_shown on:click=choose>
                {shelf.label}
            </button>
        }
    };
    view! { <div class="tabs">{Vec::from(Shelf::ALL.map(tab))}</div> }.into_any()
}

fn list(shelf: Shelf, text: String, with_archived: bool) -> AnyView {
    let empty = match shelf.kind {
        _ if !text.trim().is_empty() => ("Nothing matches", "Try fewer words."),
        Kind::Site => (
            "No sites yet",
            "A site keeps its hazards, assets and visits.",
        ),
        Kind::Customer => ("No customers yet", "A customer can have many sites."),
        Kind::Template => ("No checklists yet", "A new one can start from an example."),
        _ => ("No parts yet", "Engineers can search these with no signal."),
    };
    let find: Find = Box::new(move |state| state.find_records(shelf.kind, &text, with_archived));
    view! { <RecordList label=shelf.label find empty /> }.into_any()
}
