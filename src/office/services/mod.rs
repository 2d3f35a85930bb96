//! `/office/services`: the recurring services. `?id=` opens one, and `?id=new` a blank form.

mod form;
mod model;

use super::query_value;
use crate::{
    components::{Each, EmptyState, PageTitle, TextField, When},
    pages::{
        NotFound,
        records::{Pages, archived_chip, badge},
    },
    state::Session,
    words,
};
use icondata_lu as lu;
use jobsheet_domain::{Kind, RecordId};
use leptos::prelude::*;

const HREF: &str = "/office/services";
const PAGE_SERVICES: usize = 50;

pub fn services() -> AnyView {
    let (session, id) = (Session::current(), query_value("id"));
    let open = move |id: RecordId| {
        let is_held =
            session.select(move |state| state.record(id).is_some_and(|it| it.service().is_some()));
        view! {
            <When holds=is_held fallback=NotFound>
                {untrack(|| form::page(Some(id)))}
            </When>
        }
        .into_any()
    };
    let draw = move || {
        let id = id.get();
        untrack(|| match id.as_str() {
            "" => list(session),
            "new" => form::page(None),
            id => id.parse().map_or_else(|_| NotFound().into_any(), open),
        })
    };
    draw.into_any()
}

fn list(session: Session) -> AnyView {
    let (text, pages) = (RwSignal::new(String::new()), Pages::of(PAGE_SERVICES));
    let found = session.select(move |state| {
        let mut found = state.find_records(Kind::Service, &text.read(), true);
        found.sort_by_key(|record| record.is_archived);
        Vec::from_iter(found.iter().map(|record| record.id))
    });
    let shown = move || Vec::from_iter(found.read().iter().take(pages.shown()).copied());
    let is_empty = session.select(move |state| state.is_loaded() && found.read().is_empty());
    view! {
        <div class="page narrow">
            <PageTitle title="Recurring services" />
            <div class="history-search">
                <TextField label="Find by title" value=text on_input=move |typed| text.set(typed) />
                <a class="button primary" href=format!("{HREF}?id=new")>
                    "New service"
                </a>
            </div>
            <ul class="lines record-list" aria-label="Services">
                <Each of=shown key=|id| *id children=move |id| line(session, id) />
            </ul>
            {pages.more("Show more", Signal::derive(move || found.read().len()))}
            <When holds=is_empty>
                <EmptyState
                    icon=lu::LuRepeat
                    title="No services"
                    hint="A service raises a job every few weeks or months, ahead of time."
                />
            </When>
        </div>
    }
    .into_any()
}

fn line(session: Session, id: RecordId) -> AnyView {
    let facts = session.select(move |state| {
        let record = state.record(id)?;
        let service = record.service()?;
        let every = words::capitalised(&words::record::interval(service.every));
        let mut summary = format!("{every} · {}", words::place(service.place, state));
        if let Some(place) = service.place
            && let Some(site) = state.record(place.site)
            && site.is_archived_for(place.asset)
        {
            summary += " · Raises no jobs while its site or asset is archived";
        }
        Some((record.name().to_owned(), summary, record.is_archived))
    });
    let cells = move || {
        let (title, summary, is_archived) = facts.get()?;
        Some(view! {
            <span class="line-body">
                <strong dir="auto">{title}</strong>
                " "
                <span class="muted" dir="auto">
                    {summary}
                </span>
            </span>
            {is_archived.then(archived_chip)}
        })
    };
    view! {
        <li>
            <a href=format!("{HREF}?id={id}")>{cells} {badge(move |state| state.badge(id))}</a>
        </li>
    }
    .into_any()
}
