//! What has happened on the job, newest first, each with its own badge.

use super::{Shown, note::OwnNote};
use crate::{
    components::{Each, SyncBadge, When, flag_line},
    words,
};
use jobsheet_client::{Badge, Row, State, Target};
use jobsheet_domain::{Action, Edit, Event, EvidenceId, Flag, Stamp};
use leptos::prelude::*;

/// How many more lines each "Show earlier" draws.
const PAGE_LINES: usize = 30;

#[derive(Clone, PartialEq)]
struct Line {
    id: EvidenceId,
    heading: String,
    text: String,
    is_own_note: bool,
    by: String,
    done_ms: i64,
    flag: Option<Flag>,
    badge: Badge,
}

#[component]
pub fn Timeline(job: Shown) -> impl IntoView {
    let shown = RwSignal::new(PAGE_LINES);
    // One more than is shown, to know whether there are more.
    let lines =
        job.select(move |row, state| Vec::from_iter(lines(row, state).take(shown.get() + 1)));
    let first = move || Vec::from_iter(lines.read().iter().take(shown.get()).cloned());
    let entry = move |first: Line| {
        let id = first.id;
        let line = Memo::new(move |last: Option<&Line>| {
            let lines = lines.read();
            lines
                .iter()
                .find(|line| line.id == id)
                .or(last)
                .unwrap_or(&first)
                .clone()
        });
        view! { <Entry job line /> }
    };
    view! {
        <ol class="lines records timeline" aria-label="Timeline">
            <Each of=first key=|line| line.id children=entry />
        </ol>
        <When holds=move || { lines.read().len() > shown.get() }>
            <button class="button" on:click=move |_| *shown.write() += PAGE_LINES>
                "Show earlier"
            </button>
        </When>
    }
}

#[component]
fn Entry(job: Shown, line: Memo<Line>) -> impl IntoView {
    let Line {
        id,
        is_own_note,
        done_ms,
        ..
    } = line.get_untracked();
    let text = Memo::new(move |_| line.read().text.clone());
    let body = match is_own_note {
        true => view! { <OwnNote job note=id text /> }.into_any(),
        false => view! {
            <p class="prose" dir="auto">
                {text}
            </p>
        }
        .into_any(),
    };
    let flag = move || line.read().flag.map(flag_line);
    view! {
        <li>
            <header>
                <strong>{move || line.read().heading.clone()}</strong>
                {move || view! { <SyncBadge badge=line.read().badge /> }}
            </header>
            <p class="muted">{move || line.read().by.clone()}" · "{words::moment(done_ms)}</p>
            {flag}
            {body}
        </li>
    }
}

/// Unsent changes to the plan, then what has happened, then its creation.
fn lines<'a>(row: &'a Row, state: &'a State) -> impl Iterator<Item = Line> + 'a {
    let job = &row.job;
    let line = move |id: EvidenceId, stamp: Stamp, heading: String| Line {
        id,
        heading,
        text: String::new(),
        is_own_note: false,
        by: words::person(Some(stamp.by), state),
        done_ms: stamp.done_ms,
        flag: stamp.flag,
        badge: state.badge_where(job.id, |intent| {
            let is_creation = matches!(intent.action, Action::Create(_)) && id.0 == job.id.0;
            intent.id.0 == id.0 || is_creation || Target::of(intent) == Target::Evidence(id)
        }),
    };
    let me = state.me().id;
    let intents = state.entries_of(job.id).rev().map(|entry| &entry.intent);
    let unsent = intents.filter_map(move |intent| match intent.action {
        Action::Edit(Edit::Note { .. } | Edit::Caption { .. } | Edit::Time { .. }) => None,
        Action::Edit(_)
        | Action::Remove { .. }
        | Action::DropVisit { .. }
        | Action::DropChecklist { .. } => {
            let stamp = Stamp {
                by: me,
                done_ms: intent.done_ms,
                flag: None,
                is_accepted: false,
            };
            Some(line(
                intent.id.into(),
                stamp,
                words::capitalised(&words::deed(intent, state)),
            ))
        }
        _ => None,
    });
    let happenings = job.timeline.iter().rev().filter_map(move |it| {
        Some(Line {
            text: match &it.event {
                Event::Note { text, .. } | Event::Cancelled { reason: text } => text.clone(),
                _ => String::new(),
            },
            is_own_note: matches!(it.event, Event::Note { .. }) && it.stamp.by == me,
            ..line(it.id, it.stamp, words::event(&it.event)?)
        })
    });
    let is_known = job.life != jobsheet_domain::Life::Missing;
    let raised = is_known.then(|| line(EvidenceId(job.id.0), job.created, "Raised the job".into()));
    unsent.chain(happenings).chain(raised)
}
