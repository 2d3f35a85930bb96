//! The form for a service, new or not.

use super::{
    HREF,
    model::{EVERY, FIRST, LEAD, PERIOD, ServiceForm, TEMPLATE},
};
use crate::{
    components::{
        AttentionList, BackLink, FormError, Kind as Input, PageTitle, Picker, TextField, on_submit,
    },
    pages::{
        job_form::{DURATION, PlaceChoice, TemplateChoice, engineer_options},
        records::{RecordForm, replace_page},
    },
    state::changes::{ENGINEER, PLACE},
};
use jobsheet_browser::time;
use jobsheet_domain::{Action, Interval, Kind, Property, RecordId, UnitId};
use leptos::prelude::*;

pub fn page(id: Option<RecordId>) -> AnyView {
    let form = ServiceForm(match id {
        Some(id) => RecordForm::editing(Kind::Service, id, format!("service/{id}")),
        None => RecordForm::creating(Kind::Service, "new-service".into()),
    });
    let (changes, go) = (form.0.changes, replace_page());
    let to_list = Callback::new(move |()| go.run(HREF.into()));
    // The server must count days and months in the zone that the first date was typed in.
    let zone = time::device_zone();
    let adoption = changes.session.select(move |state| {
        let zone = zone.as_deref()?;
        Some((zone.replace('_', " "), state.adopt_zone(zone)?))
    });
    let zone_note = move || {
        let (zone, _) = adoption.get()?;
        let note = format!("The firm has no time zone. Saving sets it to {zone}, for everyone.");
        Some(view! { <p class="muted">{note}</p> })
    };
    let save = on_submit(move || {
        let unit = id
            .unwrap_or_else(|| RecordId(changes.session.new_id()))
            .into();
        let actions = untrack(|| form.actions()).into_iter();
        let zone = adoption.get_untracked();
        let zone = zone.map(|(_, edit)| (RecordId::LETTERHEAD.into(), edit));
        let actions = zone.into_iter().chain(actions.map(|action| (unit, action)));
        changes.save(actions.collect(), Some(to_list));
    });
    let archive = |id| {
        let session = changes.session;
        let is_archived =
            session.select(move |state| state.record(id).is_some_and(|it| it.is_archived));
        let toggle = move |_| {
            let is_archived = !is_archived.get_untracked();
            session.press(
                id,
                Action::Archive {
                    asset: None,
                    is_archived,
                },
            );
        };
        view! {
            <button class="button" type="button" on:click=toggle>
                {move || if is_archived.get() { "Restore" } else { "Archive" }}
            </button>
        }
    };
    view! {
        <div class="page narrow">
            <BackLink href=HREF label="Recurring services" />
            <PageTitle title=id.map_or("New service", |_| "Edit service") />
            {id.map(|id| view! { <AttentionList unit=UnitId::from(id) /> })}
            <form class="stack" on:submit=save novalidate>
                {fields(form)}
                {zone_note}
                <FormError error=changes.draft.error />
                <div class="buttons">
                    <button class="button primary">
                        {id.map_or("Create service", |_| "Save changes")}
                    </button>
                    <a class="button" href=HREF on:click=move |_| changes.draft.discard()>
                        "Discard"
                    </a>
                    {id.map(archive)}
                </div>
            </form>
        </div>
    }
    .into_any()
}

fn fields(form: ServiceForm) -> AnyView {
    let input = move |label: &'static str, kind| {
        let value = Signal::derive(move || form.text(label));
        view! { <TextField label kind value on_input=move |text| form.set(label, text) /> }
    };
    let service = Memo::new(move |_| form.service());
    let engineer = Signal::derive(move || service.get().engineer);
    let periods = vec![(true, "Weeks".to_owned()), (false, "Months".to_owned())];
    view! {
        <div class="card">
            <TextField
                label="Title"
                value=Signal::derive(move || form.0.text(Property::Name))
                on_input=move |text| form.0.set(Property::Name, text)
            />
            <PlaceChoice
                place=Signal::derive(move || service.get().place)
                on_pick=Callback::new(move |place| form.choose(PLACE, &place))
            />
            <div class="field-row">
                <TemplateChoice
                    value=Signal::derive(move || {
                        service.get().template.map(|id| id.to_string()).unwrap_or_default()
                    })
                    on_pick=Callback::new(move |id: String| {
                        form.choose(TEMPLATE, &id.parse::<RecordId>().ok())
                    })
                />
                <Picker
                    label=ENGINEER
                    options=engineer_options(form.0.changes.session, engineer)
                    value=engineer
                    on_pick=Callback::new(move |id| form.choose(ENGINEER, &id))
                />
            </div>
        </div>
        <div class="card">
            <div class="field-row">
                {input(FIRST, Input::DateTime)} {input(DURATION, Input::Number)}
            </div>
            <div class="field-row">
                {input(EVERY, Input::Number)}
                <Picker
                    label=PERIOD
                    options=Signal::stored(periods)
                    value=Signal::derive(move || matches!(service.get().every, Interval::Weeks(_)))
                    on_pick=Callback::new(move |is_weekly| form.choose(PERIOD, &is_weekly))
                /> {input(LEAD, Input::Number)}
            </div>
            <p class="muted">
                "Saving changes no job that has been raised, and raises none for a day that is past."
            </p>
        </div>
    }
    .into_any()
}
