//! The job's travel and work, block by block.

mod form;

use super::Shown;
use crate::{
    components::{Card, DayTotal, Each, Reveal, SyncBadge, When, flag_line},
    state::lasting,
    words,
};
use form::{Correction, NewBlock};
use jobsheet_client::Target;
use jobsheet_domain::{Action, Block, Event, EvidenceId, Job, Stamp};
use leptos::prelude::*;

#[component]
pub fn Time(job: Shown) -> impl IntoView {
    let ids = job.select(|row, _| Vec::from_iter(row.job.blocks().map(|(it, _)| it.id)));
    let is_adding = RwSignal::new(false);
    view! {
        <Card title="Time">
            <ol class="lines records" aria-label="Time">
                <Each of=move || ids.get() key=|id| *id let:id>
                    <Line job id />
                </Each>
            </ol>
            <When holds=move || ids.read().is_empty()>
                <p class="muted">"“Start travel” and “Start work” record it for you."</p>
            </When>
            <DayTotal />
            <Reveal label="Add time" is_open=is_adding>
                <NewBlock job is_open=is_adding />
            </Reveal>
        </Card>
    }
    .into_any()
}

fn block(job: &Job, id: EvidenceId) -> Option<(Stamp, Block)> {
    let happening = job.happening(id)?;
    match happening.event {
        Event::Time(block) => Some((happening.stamp, block)),
        _ => None,
    }
}

#[component]
fn Line(job: Shown, id: EvidenceId) -> impl IntoView {
    let found = job.select(move |row, _| block(&row.job, id));
    let end_ms = move || found.get().and_then(|(_, block)| block.span.end_ms);
    let badge = job.badge(move |intent| {
        let stops_it =
            matches!(intent.action, Action::Clock { .. }) && Some(intent.done_ms) == end_ms();
        stops_it || EvidenceId::from(intent.id) == id || Target::of(intent) == Target::Evidence(id)
    });
    let may_change = job.select(move |_, state| {
        let me = state.me();
        found
            .get()
            .is_some_and(|(stamp, _)| stamp.by == me.id || me.role.is_office())
    });
    let facts = move || {
        let (
            stamp,
            Block {
                activity,
                span,
                is_typed,
            },
        ) = found.get()?;
        let now_ms = span
            .end_ms
            .unwrap_or_else(|| lasting(job.session.now_ms).get());
        let (activity, length) = (
            words::activity(activity),
            words::length(span.length_ms(now_ms)),
        );
        let by = job
            .session
            .peek(|state| words::person(Some(stamp.by), state));
        let typed = if is_typed { " · typed in" } else { "" };
        let running = if span.end_ms.is_none() {
            ", running"
        } else {
            ""
        };
        Some(view! {
            <header>
                <strong>{format!("{activity}: {length}{running}")}</strong>
                <SyncBadge badge=badge.get() />
            </header>
            <p class="muted">{format!("{} · {by}{typed}", words::span(span))}</p>
            {stamp.flag.map(flag_line)}
        })
    };
    view! {
        <li>
            {facts} <When holds=may_change>
                <Correction job id />
            </When>
        </li>
    }
    .into_any()
}
