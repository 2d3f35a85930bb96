//! The tabs, search box and filters above the list.

use crate::{
    components::{Icon, Picker, When},
    state::{Session, lasting},
};
use icondata_lu as lu;
use jobsheet_client::{Filter, Tab, Who};
use leptos::{ev, html::Input, prelude::*};

#[component]
pub fn Tabs(counts: Memo<[usize; 4]>) -> impl IntoView {
    let query = Session::current().query;
    let button = move |(at, tab): (usize, Tab)| {
        let label = match tab {
            Tab::Today => "Today",
            Tab::Upcoming => "Upcoming",
            Tab::Done => "Done",
            Tab::All => "All",
        };
        let choose = move |_| {
            query.update(|query| {
                query.tab = tab;
                query.text.clear();
            });
        };
        view! {
            <button
                aria-pressed=move || (lasting(query).read().shown_tab() == tab).to_string()
                on:click=choose
            >
                {label}
                " "
                <span class="muted">{move || counts.read()[at]}</span>
            </button>
        }
    };
    view! { <div class="tabs">{Tab::ALL.into_iter().enumerate().map(button).collect_view()}</div> }
}

#[component]
pub fn Search() -> impl IntoView {
    let session = Session::current();
    let input = NodeRef::<Input>::new();
    let shortcut = window_event_listener(ev::keydown, move |event| {
        let target = event_target::<web_sys::Element>(&event);
        if event.key() == "/"
            && target.tag_name() != "INPUT"
            && let Some(input) = input.get_untracked()
        {
            event.prevent_default();
            let _ = input.focus();
        }
    });
    on_cleanup(move || shortcut.remove());
    view! {
        <div class="search">
            <Icon icon=lu::LuSearch />
            <input
                node_ref=input
                type="search"
                aria-label="Search jobs"
                placeholder="Search jobs"
                prop:value=move || lasting(session.query).read().text.clone()
                on:focus=move |_| session.peek(|state| state.prepare_search())
                on:input=move |event| session.query.write().text = event_target_value(&event)
            />
        </div>
    }
}

#[component]
pub fn Filters(is_office: Memo<bool>) -> impl IntoView {
    let session = Session::current();
    let query = session.query;
    let filters = [
        (Filter::Any, "Any state"),
        (Filter::Open, "Open"),
        (Filter::InProgress, "Under way"),
        (Filter::Waiting, "Unsent"),
        (Filter::NeedsAttention, "To review"),
        (Filter::Flagged, "Flagged"),
    ];
    let filters = Signal::stored(
        filters
            .map(|(filter, label)| (filter, label.to_owned()))
            .to_vec(),
    );
    let people = session.select(|state| {
        let everyone = [
            (Who::Anyone, "Everyone".to_owned()),
            (Who::Nobody, "Unassigned".to_owned()),
        ];
        let people = state.assignees().into_iter();
        Vec::from_iter(
            everyone
                .into_iter()
                .chain(people.map(|p| (Who::Engineer(p.id), p.name.clone()))),
        )
    });
    view! {
        <Picker
            label="Filter"
            options=filters
            value=Signal::derive(move || lasting(query).read().filter)
            on_pick=Callback::new(move |filter| query.write().filter = filter)
        />
        <When holds=is_office>
            <Picker
                label="Whose jobs"
                options=people.into()
                value=Signal::derive(move || lasting(query).read().who)
                on_pick=Callback::new(move |who| query.write().who = who)
            />
        </When>
    }
}
