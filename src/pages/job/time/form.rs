//! Typing in a block of time, or putting one right.

use super::block;
use crate::{
    components::{Choices, Confirm, DraftField, FormError, Kind, When, on_submit},
    pages::job::Shown,
    state::Draft,
    words,
};
use jobsheet_browser::time;
use jobsheet_client::ActError;
use jobsheet_domain::{Action, Activity, Edit, EvidenceId, Rejection, Span, Swap};
use leptos::prelude::*;

const FROM: &str = "From";
const UNTIL: &str = "Until";
const ACTIVITY: &str = "Activity";
/// The span as it was when the correction began.
const REPLACED: &str = "replaced";
const ACTIVITIES: [Activity; 2] = [Activity::Work, Activity::Travel];

#[component]
pub fn NewBlock(job: Shown, is_open: RwSignal<bool>) -> impl IntoView {
    let draft = job.draft("time");
    let chosen = Signal::derive(move || Some(draft.text(ACTIVITY).parse().unwrap_or(0)));
    let on_pick = Callback::new(move |at: usize| draft.set(ACTIVITY, at.to_string()));
    let add = move || {
        let activity = ACTIVITIES[usize::from(chosen.get_untracked() == Some(1))];
        if let Some(span) = typed_span(draft, None) {
            let add = job
                .session
                .act(job.id, vec![Action::AddTime { activity, span }]);
            draft.submit(add, move |()| is_open.set(false));
        }
    };
    let close = move |_| {
        draft.discard();
        is_open.set(false);
    };
    let options = ACTIVITIES.map(|it| words::activity(it).to_owned());
    view! {
        <form class="stack" on:submit=on_submit(add) novalidate>
            <Choices label=ACTIVITY options=options.into() chosen on_pick />
            <Fields draft />
            <div class="buttons">
                <button class="button primary">"Save time"</button>
                <button class="button" type="button" on:click=close>
                    "Cancel"
                </button>
            </div>
        </form>
    }
    .into_any()
}

#[component]
pub fn Correction(job: Shown, id: EvidenceId) -> impl IntoView {
    let draft = Draft::new(job.session, format!("time-edit/{id}"));
    let note_replaced = move || {
        let (_, stored) = job.peek(|job| block(job, id))?;
        draft.set(REPLACED, serde_json::to_string(&stored.span).ok()?);
        Some(stored.span)
    };
    let begin = move |_| {
        if let Some(span) = note_replaced() {
            draft.set(FROM, time::to_input(span.start_ms));
            draft.set(UNTIL, span.end_ms.map(time::to_input).unwrap_or_default());
        }
    };
    let save = move || {
        let from = serde_json::from_str(&untrack(|| draft.text(REPLACED))).ok();
        let Some((from, to)) = from.zip(typed_span(draft, from)) else {
            return;
        };
        let swap = Swap { from, to };
        let saving = job
            .session
            .act(job.id, vec![Action::Edit(Edit::Time { block: id, swap })]);
        let save = async move {
            let saved = saving.await;
            // The error shows the other time. Saving again then chooses this one.
            if let Err(ActError::Refused(Rejection::Clash { .. })) = saved
                && !draft.error.is_disposed()
            {
                note_replaced();
            }
            saved
        };
        draft.submit(save, drop);
    };
    let closed = move || {
        view! {
            <div class="buttons quiet">
                <button class="button" on:click=begin>
                    "Correct"
                    <span class="unseen">" time"</span>
                </button>
            </div>
        }
    };
    view! {
        <When holds=move || draft.typed(REPLACED).is_some() fallback=closed>
            <form class="stack" on:submit=on_submit(save) novalidate>
                <Fields draft />
                <div class="buttons">
                    <button class="button primary">"Save time"</button>
                    <button class="button" type="button" on:click=move |_| draft.discard()>
                        "Cancel"
                    </button>
                </div>
            </form>
            <div class="buttons quiet">
                <Confirm
                    label="Delete time"
                    question="Delete this block of time?"
                    answer="Yes, delete it"
                    on_confirm=move || {
                        draft
                            .submit(
                                job.session.act(job.id, vec![Action::Remove { evidence: id }]),
                                drop,
                            );
                    }
                />
            </div>
        </When>
    }
    .into_any()
}

#[component]
fn Fields(draft: Draft) -> impl IntoView {
    view! {
        <div class="field-row">
            <DraftField draft label=FROM kind=Kind::DateTime />
            <DraftField draft label=UNTIL kind=Kind::DateTime />
        </div>
        <FormError error=draft.error />
    }
    .into_any()
}

/// What the boxes say, or else `None` with the reason on the form.
fn typed_span(draft: Draft, before: Option<Span>) -> Option<Span> {
    let (from, until) = untrack(|| (draft.text(FROM), draft.text(UNTIL)));
    let read = || {
        let start_ms = instant(&from, before.map(|span| span.start_ms), time::now_ms())?;
        let end_ms = match until.is_empty() {
            true => None,
            false => Some(instant(
                &until,
                before.and_then(|span| span.end_ms),
                start_ms,
            )?),
        };
        Some(Span { start_ms, end_ms })
    };
    let span = read();
    if span.is_none() {
        let why = "Give a whole date and time, and not one that the clocks skipped.";
        draft.error.set(Some(why.into()));
    }
    span
}

/// An untouched box keeps its seconds, and its side of a clock change.
fn instant(typed: &str, before_ms: Option<i64>, near_ms: i64) -> Option<i64> {
    let untouched = before_ms.filter(|ms| time::to_input(*ms) == typed);
    untouched.or_else(|| time::from_input_near(typed, before_ms.unwrap_or(near_ms)))
}
