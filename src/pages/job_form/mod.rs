//! `/jobs/new` and `/jobs/ID/edit`.

mod model;

use crate::{
    components::{
        BackLink, DraftField, FormError, Kind, PageTitle, Picker, TextField, When, on_submit,
    },
    state::{Draft, Session},
    words,
};
use jobsheet_browser::time;
use jobsheet_client::ActError;
use jobsheet_domain::{Field, JobId, Rejection, Schedule, UserId};
use leptos::prelude::*;
use leptos_router::{NavigateOptions, hooks::use_navigate};
use model::{CHECKLIST, DEFAULT_MINUTES, DURATION, ENGINEER, JobForm, Plan, START};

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
        schedule: Some(Schedule {
            start_ms,
            minutes: DEFAULT_MINUTES,
        }),
        ..Plan::default()
    };
    let form = JobForm {
        draft: Draft::new(session, "new-job".into()),
        saved: Signal::stored(blank),
    };
    let open = opener();
    let create = on_submit(move || {
        let job = untrack(|| form.new_job());
        let create = session.perform(async |tab| tab.client.create(job).await);
        form.draft.submit(create, open.clone());
    });
    view! {
        <form class="page narrow" on:submit=create novalidate>
            <PageTitle title="New job" />
            <Fields form>
                <DraftField
                    draft=form.draft
                    label=CHECKLIST
                    kind=Kind::Lines
                    placeholder="One item on each line"
                />
            </Fields>
            <Buttons form label="Create job" back="/" />
        </form>
    }
}

#[component]
pub fn EditJobPage() -> impl IntoView {
    super::for_routed_job(|id| {
        let is_held = Session::current().select(move |state| state.job(id).is_some());
        view! {
            <div class="page narrow">
                <BackLink href=format!("/jobs/{id}") label="Back to the job" />
                <PageTitle title="Edit job" />
                <When holds=is_held fallback=|| "This job is not on this device.">
                    <EditJob id />
                </When>
            </div>
        }
        .into_any()
    })
}

#[component]
fn EditJob(id: JobId) -> impl IntoView {
    let session = Session::current();
    let saved = session.select(move |state| {
        state
            .job(id)
            .map(|row| Plan::of(&row.job))
            .unwrap_or_default()
    });
    let form = JobForm {
        draft: Draft::new(session, format!("edit/{id}")),
        saved: saved.into(),
    };
    let open = opener();
    let save = on_submit(move || {
        let edits = untrack(|| form.edits());
        let save = async move {
            let outcome = session.act(id, edits).await;
            // The error shows the other value. Saving again then chooses the user's.
            if let Err(ActError::Refused(Rejection::Clash { retry })) = &outcome
                && saved.try_read_untracked().is_some()
            {
                form.accept_replaced(retry);
            }
            outcome.map(|()| id)
        };
        form.draft.submit(save, open.clone());
    });
    view! {
        <form class="stack" on:submit=save novalidate>
            <Fields form />
            <Buttons form label="Save changes" back=format!("/jobs/{id}") />
        </form>
    }
}

/// Goes to a job's page, leaving the spent form out of the history.
fn opener() -> impl Fn(JobId) + Clone {
    let navigate = use_navigate();
    move |id| {
        navigate(
            &format!("/jobs/{id}"),
            NavigateOptions {
                replace: true,
                ..Default::default()
            },
        )
    }
}

pub(super) fn engineer_options(session: Session) -> Signal<Vec<(Option<UserId>, String)>> {
    let options = session.select(|state| {
        let people = state
            .assignees()
            .into_iter()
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
        view! { <Picker label=ENGINEER options=engineer_options(session) value on_pick /> }
    });
    view! {
        <div class="card">
            {detail(Field::Title, Kind::Line)} {detail(Field::Description, Kind::Lines)}
            <div class="field-row">
                {input(START, Kind::DateTime)}{input(DURATION, Kind::Number)}{engineer}
            </div> {children.map(|children| children())}
        </div>
        <div class="card">
            <div class="field-row">
                {detail(Field::Customer, Kind::Line)}{detail(Field::Phone, Kind::Phone)}
            </div>
            {detail(Field::Address, Kind::Line)}
            {detail(Field::AccessNotes, Kind::Lines)}
        </div>
    }
}

#[component]
fn Buttons(form: JobForm, label: &'static str, #[prop(into)] back: String) -> impl IntoView {
    view! {
        <FormError error=form.draft.error />
        <div class="buttons">
            <button class="button primary">{label}</button>
            <a class="button" href=back on:click=move |_| form.draft.discard()>
                "Discard"
            </a>
        </div>
    }
}
