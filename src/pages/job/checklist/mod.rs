//! The job's checklists.

mod item;
mod typed;

use super::Shown;
use crate::{
    components::{Card, Each, Reveal, SyncBadge, When},
    words,
};
use jobsheet_client::{Badge, State};
use jobsheet_domain::{Action, Checklist, ChecklistId, Form, Job, Kind, Record};
use leptos::prelude::*;
use std::sync::Arc;

/// What decides how a checklist is drawn. Its answers do not, so that no input is redrawn.
#[derive(Clone, PartialEq)]
struct Outline {
    id: ChecklistId,
    title: String,
    items: usize,
    is_earlier: bool,
}

#[component]
pub fn Checklists(job: Shown) -> impl IntoView {
    let outlines = job.select(|row, state| {
        let lists = row.job.live_checklists();
        Vec::from_iter(lists.map(|list| Outline::of(list, &row.job, state)))
    });
    let key = |it: &Outline| format!("{} {} {} {}", it.id, it.title, it.items, it.is_earlier);
    view! {
        <Each of=move || outlines.get() key let:outline>
            <List job outline />
        </Each>
        <Add job />
    }
    .into_any()
}

impl Outline {
    fn of(list: &Checklist, job: &Job, state: &State) -> Self {
        Self {
            id: list.id,
            title: title(list, job),
            items: list.items().len(),
            is_earlier: is_earlier(list, job, state),
        }
    }
}

/// Whether a list is the record of a finished visit, while the user has another in hand.
fn is_earlier(list: &Checklist, job: &Job, state: &State) -> bool {
    let is_over = job.visit(list.visit).is_some_and(|it| it.status.is_over());
    is_over && job.is_open_for(state.audience())
}

/// Why the visit cannot be signed or ended yet, if a box shows what has not been stored.
pub(super) fn unsaved(job: Shown) -> Option<String> {
    job.session.peek(|state| {
        let held = &state.job(job.id)?.job;
        let lists = held.live_checklists();
        let lists = lists.filter(|list| !is_earlier(list, held, state));
        let mut items = lists.flat_map(Checklist::items);
        let (_, item) = items.find(|(at, _)| job.session.is_unsaved(&typed::form(job.id, *at)))?;
        let label = words::quoted(&item.label);
        Some(format!(
            "What is typed for {label} is not saved. Save or correct it first."
        ))
    })
}

/// With its visit's number, if the job has several.
pub(super) fn title(list: &Checklist, job: &Job) -> String {
    let name = match list.form.name.as_str() {
        "" => "Checklist",
        name => name,
    };
    match job.visits.iter().position(|visit| visit.id == list.visit) {
        Some(at) if job.visits.len() > 1 => format!("{name}, visit {}", at + 1),
        _ => name.into(),
    }
}

#[component]
fn List(job: Shown, outline: Outline) -> impl IntoView {
    let checklist = outline.id;
    let summary = job.select(move |row, _| {
        let list = row.job.checklist(checklist)?;
        let version = list.form.version.map(|it| format!("Version {it}"));
        let missing = match row.job.missing(list).count() {
            0 => None,
            count => Some(format!("{} to go", words::count(count, "required item"))),
        };
        Some(Vec::from_iter(version.into_iter().chain(missing)).join(" · "))
    });
    let badge = job.badge(move |intent| ChecklistId::from(intent.id) == checklist);
    let drop = move || Action::DropChecklist { checklist };
    // The job's own list is rarely a mistake, so only a template offers to go.
    let may_drop = job.select(move |row, state| {
        let list = row.job.checklist(checklist);
        list.is_some_and(|list| list.form.version.is_some() && !row.job.has_begun(list))
            && state.allows(&row.job, drop())
    });
    let items = move || {
        let items = job.peek(|job| job.checklist(checklist).map(Checklist::items));
        let items = items.into_iter().flatten();
        let lines = items.map(|(at, item)| view! { <item::Line job at item /> });
        view! {
            <fieldset disabled=outline.is_earlier>
                <ul class="lines checklist">{lines.collect_view()}</ul>
            </fieldset>
        }
    };
    let unsent = move || Some(badge.get()).filter(|badge| *badge != Badge::Synced);
    view! {
        <Card title=outline.title>
            <p class="muted summary">
                {summary} {move || unsent().map(|badge| view! { <SyncBadge badge /> })}
            </p>
            <Reveal label="Show the answers" is_open=RwSignal::new(!outline.is_earlier)>
                {items()}
            </Reveal>
            <When holds=may_drop>
                <div class="buttons quiet">
                    <button class="button" on:click=move |_| job.session.press(job.id, drop())>
                        "Remove checklist"
                    </button>
                </div>
            </When>
        </Card>
    }
    .into_any()
}

#[component]
fn Add(job: Shown) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let offer = move |form: Form| {
        let name = form.name.clone();
        let add = move |_| {
            let (visit, form) = (job.own_visit(), Box::new(form.clone()));
            is_open.set(false);
            job.session
                .press(job.id, Action::AddChecklist { visit, form });
        };
        view! {
            <button class="button" on:click=add>
                {name}
            </button>
        }
    };
    let offers = move || {
        let templates: Vec<Arc<Record>> = job
            .session
            .peek(|state| state.find_records(Kind::Template, "", false));
        let forms = templates.iter().filter_map(|template| template.form());
        let question = match templates.is_empty() {
            true => "The office has not made any checklist templates yet.",
            false => "Which checklist?",
        };
        view! {
            <div class="confirm" role="group" aria-label="Checklist templates">
                <strong>{question}</strong>
                <div class="buttons choices">
                    {forms.map(offer).collect_view()}
                    <button class="button" on:click=move |_| is_open.set(false)>
                        "None"
                    </button>
                </div>
            </div>
        }
    };
    view! {
        <Reveal label="Add checklist" is_open>
            {offers()}
        </Reveal>
    }
    .into_any()
}
