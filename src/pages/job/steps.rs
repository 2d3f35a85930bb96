//! The next action, within reach of the thumb.

use super::{Shown, checklist};
use crate::{components::Icon, words};
use icondata_lu as lu;
use jobsheet_domain::{Life, Status, Step};
use leptos::{ev::MouseEvent, prelude::*};

#[component]
pub fn Steps(job: Shown) -> impl IntoView {
    let offered = job.select(|row, state| {
        let visit = row
            .job
            .visit_for(state.audience())
            .filter(|_| !row.has_departed)?;
        let me = state.me();
        let (next, others) = match (&row.job.life, visit.engineer == Some(me.id)) {
            (Life::Live, true) => on_site(visit.status),
            (Life::Live, false) if !visit.status.is_over() => (None, &[Step::Complete][..]),
            (Life::Live | Life::Cancelled { .. }, _) if me.role.is_office() => {
                (None, &[Step::Reopen][..])
            }
            _ => return None,
        };
        Some((visit.id, next, others))
    });
    move || {
        let (visit, next, others) = offered.get()?;
        let button = move |step: Step, class: &'static str| {
            let press = move |event: MouseEvent| {
                // The second half of a double tap would land on the following step.
                if event.detail() > 1 {
                    return;
                }
                if let Some(refusal) = checklist::unsaved(job).filter(|_| step == Step::Complete) {
                    return job.session.alert.set(Some(refusal));
                }
                let actions = job.step_actions(visit, step);
                job.session.or_alert(job.session.act(job.id, actions));
            };
            view! {
                <button class=class on:click=press>
                    <Icon icon=icon(step) />
                    {words::step(step)}
                </button>
            }
        };
        Some(view! {
            <div class="steps" class:docked=next.is_some()>
                {others.iter().map(|step| button(*step, "button")).collect_view()}
                {next.map(|step| button(step, "button primary"))}
            </div>
        })
    }
}

/// The obvious next step, and the others worth a button.
fn on_site(status: Status) -> (Option<Step>, &'static [Step]) {
    use Step::{Complete, Pause, Reopen, StartTravel, StartWork};
    match status {
        Status::Scheduled => (Some(StartTravel), &[StartWork, Complete]),
        Status::Travelling => (Some(StartWork), &[Pause, Complete]),
        Status::Working => (Some(Complete), &[Pause]),
        Status::Paused => (Some(StartWork), &[StartTravel, Complete]),
        Status::Completed | Status::Stopped(_) => (None, &[Reopen]),
    }
}

fn icon(step: Step) -> icondata_core::Icon {
    match step {
        Step::StartTravel => lu::LuTruck,
        Step::StartWork => lu::LuWrench,
        Step::Pause => lu::LuPause,
        Step::Complete | Step::Stop(_) => lu::LuCircleCheck,
        Step::Reopen => lu::LuRotateCcw,
    }
}
