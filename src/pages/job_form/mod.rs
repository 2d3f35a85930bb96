//! `/jobs/new` and `/jobs/ID/edit`.

mod choices;
mod model;

pub use choices::{PlaceChoice, TemplateChoice};
pub use model::{DURATION, typed_schedule};

use super::records::{Checkbox, replace_page};
use crate::{
    components::{
        BackLink, DraftField, FormError, Kind, PageTitle, Picker, TextField, When, on_submit,
    },
    state::{
        Session,
        changes::{Changes, ENGINEER, START, URGENT},
    },
    words,
};
use jobsheet_browser::time;
use jobsheet_domain::{Field, JobId, Schedule, UserId};
use leptos::prelude::*;
use model::{CHECKLIST, JobForm, Plan, TEMPLATE};

/// A new job starts at the next quarter of an hour.
const START_STEP_MS: i64 = 15 * 60 * 1_000;

#[component]
pub fn NewJobPage() -> impl IntoView {
    let session = Session::current();
    let me = session.peek(|state| state.me().clone());
    let next_step_ms = (time::now_ms() / START_STEP_MS + 1) * START_STEP_MS;
    let start_ms = next_step_ms.min(time::today_ms().end - START_STEP_MS);
    let blank = Plan {
        engineer: (!me.role.is_office()).then_some(me.id),
        schedule: Some(Schedule::moved(None, start_ms)),
        ..Plan::default()
    };
    let form = JobForm {
        changes: Changes::new(session, "new-job".into()),
        saved: Signal::stored(blank),
    };
    let go = replace_page();
    let create = on_submit(move || {
        let job = untrack(|| form.new_job());
        let create = session.perform(async |tab| tab.client.create(job).await);
        form.changes
            .draft
            .submit(create, move |id| go.run(format!("/jobs/{id}")));
    });
    view! {
        <form class="page narrow" on:submit=create novalidate>
            <PageTitle title="New job" />
            <Fields form>
                <Checklist form />
            </Fields>
            <Buttons form label="Create job" back="/" />
        </form>
    }
}

#[component]
pub fn EditJobPage() -> impl IntoView {
    super::for_param("id", |id| {
        let id: JobId = id.parse().ok()?;
        let is_held = Session::current().select(move |state| state.job(id).is_some());
        let page = view! {
            <div class="page narrow">
                <BackLink href=format!("/jobs/{id}") label="Back to the job" />
                <PageTitle title="Edit job" />
                <When holds=is_held fallback=|| "This job is not on this device.">
                    <EditJob id />
                </When>
            </div>
        };
        Some(page.into_any())
    })
}

#[component]
fn EditJob(id: JobId) -> impl IntoView {
    let session = Session::current();
    let saved = session.select(move |state| {
        state
            .job(id)
            .map(|row| Plan::of(&row.job, state.audience()))
            .unwrap_or_default()
    });
    let form = JobForm {
        changes: Changes::new(session, format!("edit/{id}")),
        saved: saved.into(),
    };
    let go = replace_page();
    let open = Callback::new(move |()| go.run(format!("/jobs/{id}")));
    let save = on_submit(move || {
        let edits = untrack(|| form.edits());
        form.changes.save_edits(id.into(), edits, Some(open));
    });
    view! {
        <form class="stack" on:submit=save novalidate>
            <Fields form />
            <Buttons form label="Save changes" back=format!("/jobs/{id}") />
        </form>
    }
}

/// A disabled engineer is listed only while they are the `chosen` one.
pub fn engineer_options(
    session: Session,
    chosen: Signal<Option<UserId>>,
) -> Signal<Vec<(Option<UserId>, String)>> {
    let options = session.select(move |state| {
        let people = state
            .assignees()
            .into_iter()
            .filter(|person| !person.is_disabled || chosen.get() == Some(person.id))
            .map(|person| (Some(person.id), person.name.clone()));
        Vec::from_iter([(None, "Unassigned".to_owned())].into_iter().chain(people))
    });
    options.into()
}

#[component]
fn Fields(form: JobForm, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let session = Session::current();
    let input = move |label: &'static str, kind| {
        let value = Signal::derive(move || form.text(label));
        view! { <TextField label kind value on_input=move |text| form.set(label, text) /> }
    };
    let detail = move |field, kind| input(words::field(field), kind);
    let engineer = session.peek(|state| state.me().role.is_office()).then(|| {
        let value = Signal::derive(move || form.engineer());
        let on_pick = Callback::new(move |engineer| form.set_engineer(engineer));
        let is_checked = Signal::derive(move || form.is_urgent());
        let on_change = Callback::new(move |is_urgent| form.set_urgent(is_urgent));
        view! {
            <Picker label=ENGINEER options=engineer_options(session, value) value on_pick />
            <Checkbox label=URGENT is_checked on_change />
        }
    });
    view! {
        <div class="card">
            {detail(Field::Title, Kind::Line)} {detail(Field::Description, Kind::Lines)}
            <div class="field-row">
                {input(START, Kind::DateTime)}{input(DURATION, Kind::Number)}
                {detail(Field::Reference, Kind::Line)}{engineer}
            </div> {children.map(|children| children())}
        </div>
        <div class="card">
            <PlaceChoice
                place=Signal::derive(move || form.place())
                on_pick=Callback::new(move |place| form.set_place(place))
            />
            <div class="field-row">
                {detail(Field::Customer, Kind::Line)}{detail(Field::Phone, Kind::Phone)}
            </div>
            {detail(Field::Address, Kind::Line)}
            {detail(Field::AccessNotes, Kind::Lines)}
        </div>
    }
}

/// A template, or else items to tick.
#[component]
fn Checklist(form: JobForm) -> impl IntoView {
    let draft = form.changes.draft;
    let value = Signal::derive(move || draft.text(TEMPLATE));
    let on_pick = Callback::new(move |id| draft.set(TEMPLATE, id));
    view! {
        <TemplateChoice value on_pick />
        <When holds=move || form.template().is_none()>
            <DraftField
                draft
                label=CHECKLIST
                kind=Kind::Lines
                placeholder="One item on each line"
            />
        </When>
    }
    .into_any()
}

#[component]
fn Buttons(form: JobForm, label: &'static str, #[prop(into)] back: String) -> impl IntoView {
    view! {
        <FormError error=form.changes.draft.error />
        <div class="buttons">
            <button class="button primary">{label}</button>
            <a class="button" href=back on:click=move |_| form.changes.draft.discard()>
                "Discard"
            </a>
        </div>
    }
}
