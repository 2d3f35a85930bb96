//! `/records/ID`.

use super::{
    Held, History, RecordForm, Shelf,
    assets::Assets,
    badge,
    controls::archived_chip,
    for_param,
    form::{RecordFields, facts},
    href,
    list::{Find, RecordList},
    verdict,
};
use crate::{
    OfficeScreens,
    components::{AttentionList, BackLink, Card, FormError, Notice, PageTitle, When, on_submit},
    state::Session,
    words,
};
use icondata_lu as lu;
use jobsheet_client::State;
use jobsheet_domain::{Action, Edit, Kind, Record, RecordId, Swap, UnitId};
use leptos::prelude::*;

#[component]
pub fn RecordPage() -> impl IntoView {
    for_param("id", |id| id.parse().ok().map(page))
}

fn page(id: RecordId) -> AnyView {
    let session = Session::current();
    let is_loaded = session.select(State::is_loaded);
    let kind = session.select(move |state| kind_of(id, state));
    let body = move || match kind.get() {
        _ if !is_loaded.get() => ().into_any(),
        Some(kind) => view! { <Present id kind /> }.into_any(),
        None => view! { <Absent id /> }.into_any(),
    };
    view! { <div class="page narrow">{body}</div> }.into_any()
}

/// The letterhead and a registration have a page before their first edit creates them.
fn kind_of(id: RecordId, state: &State) -> Option<Kind> {
    match id {
        RecordId::LETTERHEAD => Some(Kind::Letterhead),
        _ if id == RecordId::registration(state.me().id) => Some(Kind::Registration),
        _ => state.record(id).map(|record| record.kind()),
    }
}

#[component]
fn Absent(id: RecordId) -> impl IntoView {
    view! {
        {back_link(None)}
        <PageTitle title="This record is not on this device" />
        <Notice icon=lu::LuInfo>
            "It may belong to a job that has left your list, or it may not have downloaded yet."
        </Notice>
        <AttentionList unit=UnitId::from(id) />
    }
    .into_any()
}

#[component]
fn Present(id: RecordId, kind: Kind) -> impl IntoView {
    let session = Session::current();
    let record: Held = session.select(move |state| state.record(id).cloned());
    let may_edit = session.select(move |state| may_edit(id, kind, state));
    let read_only = move || {
        let facts = move || Some(facts(&record.get()?.properties, kind.properties()));
        view! { <div class="card">{facts}</div> }
    };
    let related = match kind {
        Kind::Site => view! { <SiteParts id site=record /> }.into_any(),
        Kind::Customer => view! { <Sites customer=id /> }.into_any(),
        _ => ().into_any(),
    };
    view! {
        {back_link(Shelf::of(kind))}
        <Heading id kind record />
        <AttentionList unit=UnitId::from(id) />
        <When holds=may_edit fallback=read_only>
            <Editor id kind />
        </When>
        {related}
    }
    .into_any()
}

/// Asks the reducer about an edit that changes nothing.
fn may_edit(id: RecordId, kind: Kind, state: &State) -> bool {
    let property = kind.properties()[0];
    let text = state
        .record(id)
        .map_or("", |it| it.properties.get(property));
    let (from, to) = (text.to_owned(), text.to_owned());
    let edit = Edit::Property {
        asset: None,
        property,
        swap: Swap { from, to },
    };
    verdict(state, id, Action::Edit(edit)).is_ok()
}

fn back_link(shelf: Option<Shelf>) -> AnyView {
    let (href, label) = match shelf {
        _ if !Session::current().peek(|state| state.me().role.is_office()) => ("/".into(), "Jobs"),
        Some(shelf) => (shelf.href(), shelf.label),
        None => ("/records".into(), "Records"),
    };
    view! { <BackLink href label /> }.into_any()
}

#[component]
fn Heading(id: RecordId, kind: Kind, record: Held) -> impl IntoView {
    let session = Session::current();
    let noun = words::record::kind(kind);
    let title = Signal::derive(move || match record.get() {
        Some(record) => words::record::name(&record),
        None => words::capitalised(noun),
    });
    let is_archived = move || record.get().is_some_and(|record| record.is_archived);
    let toggle = move || Action::Archive {
        asset: None,
        is_archived: !is_archived(),
    };
    let is_listed = Shelf::of(kind).is_some();
    let may_archive =
        session.select(move |state| is_listed && verdict(state, id, toggle()).is_ok());
    let version = move || {
        let record = record.get().filter(|_| kind == Kind::Template)?;
        Some(view! { <span class="muted">{words::record::summary(&record)}</span> })
    };
    view! {
        <header class="page-head record-head">
            <div class="job-head">
                <PageTitle title />
                <p class="job-state">
                    {version} {move || is_archived().then(archived_chip)}
                    {badge(move |state| state.badge(id))}
                </p>
            </div>
            <When holds=may_archive>
                <button class="button" on:click=move |_| session.press(id, untrack(toggle))>
                    {move || if is_archived() { "Restore" } else { "Archive" }}
                </button>
            </When>
        </header>
    }
    .into_any()
}

#[component]
fn Editor(id: RecordId, kind: Kind) -> impl IntoView {
    let form = RecordForm::editing(kind, id, format!("record/{id}"));
    if let Kind::Template | Kind::Letterhead = kind {
        return (expect_context::<OfficeScreens>().editor)(form, kind);
    }
    let fields = view! { <RecordFields form kind /> }.into_any();
    editor(form, fields, (move || form.save()).into())
}

pub fn editor(form: RecordForm, fields: AnyView, save: Callback<()>) -> AnyView {
    let (draft, save) = (form.changes.draft, on_submit(move || save.run(())));
    view! {
        <form class="stack" aria-label="Details" on:submit=save novalidate>
            {fields}
            <FormError error=draft.error />
            <div class="buttons">
                <button class="button primary">"Save changes"</button>
                <button class="button" type="button" on:click=move |_| draft.discard()>
                    "Discard"
                </button>
            </div>
        </form>
    }
    .into_any()
}

#[component]
fn SiteParts(id: RecordId, site: Held) -> impl IntoView {
    let customer: Held = Session::current().select(move |state| {
        let customer = customer_of(state.record(id)?)?;
        state.record(customer).cloned()
    });
    let link = move || {
        let customer = customer.get()?;
        Some(view! {
            <Card title="Belongs to">
                <a class="record-link" dir="auto" href=href(customer.id)>
                    {customer.name().to_owned()}
                </a>
            </Card>
        })
    };
    view! {
        {link}
        <Assets id site />
        <Card title="Earlier visits">
            <History site />
        </Card>
    }
    .into_any()
}

#[component]
fn Sites(customer: RecordId) -> impl IntoView {
    let find: Find = Box::new(move |state| {
        let mut sites = state.find_records(Kind::Site, "", true);
        sites.retain(|site| customer_of(site) == Some(customer));
        sites
    });
    let empty = ("No sites yet", "Choose this customer on a site’s page.");
    view! {
        <Card title="Sites">
            <RecordList label="Sites" find empty />
        </Card>
    }
    .into_any()
}

fn customer_of(site: &Record) -> Option<RecordId> {
    site.site()?.customer
}
