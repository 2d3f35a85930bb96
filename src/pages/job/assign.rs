//! Giving a visit to an engineer.

use super::Shown;
use crate::{
    components::{Kind, Picker, TextField, on_submit},
    pages::job_form::engineer_options,
};
use jobsheet_browser::time;
use jobsheet_domain::{Action, Schedule, UserId, Visit, VisitId};
use leptos::prelude::*;

/// With `has_schedule` it also sets the start, as the job form reaches only one visit.
#[component]
pub fn Assign(job: Shown, visit: VisitId, #[prop(optional)] has_schedule: bool) -> impl IntoView {
    let saved = job.select(move |row, _| row.job.visit(visit).cloned());
    let (picked, typed) = (RwSignal::new(None), RwSignal::new(None));
    let value = Signal::derive(move || picked.get().unwrap_or_else(|| saved.get()?.engineer));
    let start = Signal::derive(move || {
        let saved = || Some(time::to_input(saved.get()?.schedule?.start_ms));
        typed.get().or_else(saved).unwrap_or_default()
    });
    let assign = on_submit(move || {
        let Some(saved) = saved.get_untracked() else {
            return;
        };
        let edits = edits(&saved, picked.get_untracked(), typed.get_untracked());
        job.session.or_alert(async move {
            if !edits.is_empty() {
                job.session.act(job.id, edits).await?;
            }
            picked.try_set(None);
            typed.try_set(None);
            Ok(())
        });
    });
    let on_pick = Callback::new(move |engineer| picked.set(Some(engineer)));
    let start = has_schedule.then(|| {
        let on_input = move |text| typed.set(Some(text));
        view! { <TextField label="Start" kind=Kind::DateTime value=start on_input /> }
    });
    view! {
        <form class="assign-form" on:submit=assign>
            <Picker label="Engineer" options=engineer_options(job.session, value) value on_pick />
            {start}
            <button class="button">"Assign"</button>
        </form>
    }
    .into_any()
}

fn edits(saved: &Visit, engineer: Option<Option<UserId>>, start: Option<String>) -> Vec<Action> {
    let moved = |start_ms| Schedule::moved(saved.schedule, start_ms);
    let schedule = start.map_or(saved.schedule, |it| time::from_input(&it).map(moved));
    saved.replan(engineer.unwrap_or(saved.engineer), schedule)
}
