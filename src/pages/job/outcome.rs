//! Ending a visit with the job unfinished.

use super::{Shown, checklist};
use crate::{
    components::{Choices, DraftField, FormError, Kind, Reveal, When, on_submit},
    words,
};
use jobsheet_domain::{Action, Setback, Status, Step};
use leptos::prelude::*;

const OUTCOME: &str = "Outcome";
const WHY: &str = "What happened?";

#[component]
pub fn Outcome(job: Shown) -> impl IntoView {
    let is_open =
        job.select(|row, state| !row.has_departed && row.job.is_open_for(state.audience()));
    view! {
        <When holds=is_open>
            <Form job />
        </When>
    }
    .into_any()
}

#[component]
fn Form(job: Shown) -> impl IntoView {
    let draft = job.draft("outcome");
    let chosen = Signal::derive(move || draft.text(OUTCOME).parse().ok());
    let is_open = RwSignal::new(chosen.get_untracked().is_some());
    let end = move || {
        let Some(&setback) = chosen.get_untracked().and_then(|at| Setback::ALL.get(at)) else {
            return draft.error.set(Some("Choose an outcome.".into()));
        };
        if let Some(refusal) = checklist::unsaved(job) {
            return draft.error.set(Some(refusal));
        }
        // As a note, the words reach the office even if the step is rejected.
        let text = untrack(|| draft.text(WHY)).trim().to_owned();
        let mut actions = Vec::from_iter((!text.is_empty()).then_some(Action::AddNote { text }));
        actions.extend(job.step_actions(job.own_visit(), Step::Stop(setback)));
        draft.submit(job.session.act(job.id, actions), move |()| {
            is_open.set(false)
        });
    };
    let close = move |_| {
        draft.discard();
        is_open.set(false);
    };
    let options = || Setback::ALL.map(|it| words::visit_status(Status::Stopped(it)).to_owned());
    let on_pick = Callback::new(move |at: usize| draft.set(OUTCOME, at.to_string()));
    view! {
        <Reveal label="Cannot finish today" is_open>
            <form class="confirm" on:submit=on_submit(end)>
                <strong>"Why can it not be finished?"</strong>
                <Choices label=OUTCOME options=options().into() chosen on_pick />
                <DraftField draft label=WHY kind=Kind::Lines />
                <super::note::Readers job />
                <p class="muted">
                    "This ends the visit, and gives the office a return visit to plan."
                </p>
                <FormError error=draft.error />
                <div class="buttons">
                    <button class="button primary">"End visit"</button>
                    <button class="button" type="button" on:click=close>
                        "Carry on"
                    </button>
                </div>
            </form>
        </Reveal>
    }
    .into_any()
}
