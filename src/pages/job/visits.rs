//! Who goes when, for a job of several visits.

use super::{Shown, assign::Assign};
use crate::{
    components::{Card, Each, SyncBadge, When, status_chip},
    words,
};
use jobsheet_domain::{Action, Edit, Swap, VisitId};
use leptos::prelude::*;

#[component]
pub fn Visits(job: Shown) -> impl IntoView {
    let ids = job.select(|row, _| Vec::from_iter(row.job.visits.iter().map(|visit| visit.id)));
    view! {
        <When holds=move || { ids.read().len() > 1 }>
            <Card title="Visits">
                <ol class="lines records" aria-label="Visits">
                    <Each of=move || ids.get() key=|id| *id let:visit>
                        <Line job visit />
                    </Each>
                </ol>
            </Card>
        </When>
    }
    .into_any()
}

#[component]
fn Line(job: Shown, visit: VisitId) -> impl IntoView {
    let facts = job.select(move |row, state| {
        let (found, n) = row.job.visits.iter().zip(1..).find(|it| it.0.id == visit)?;
        let when = match row.job.ending(visit) {
            Some(ending) => words::moment(ending.stamp.done_ms),
            None => words::schedule(found.schedule),
        };
        let heading = format!("Visit {n}: {}", words::assignee(found, state));
        Some((heading, when, found.status))
    });
    let badge = job.badge(move |intent| match intent.action {
        Action::Step { visit: it, .. }
        | Action::Edit(Edit::Assign { visit: it, .. } | Edit::Reschedule { visit: it, .. }) => {
            it == visit || intent.id.0 == visit.0
        }
        _ => intent.id.0 == visit.0,
    });
    let me = job.session.peek(|state| state.me().clone());
    let (from, to) = (None, Some(me.id));
    let swap = Swap { from, to };
    let take = StoredValue::new(Action::Edit(Edit::Assign { visit, swap }));
    let is_office = me.role.is_office();
    let is_free =
        job.select(move |row, _| row.job.visit(visit).is_some_and(|it| it.engineer.is_none()));
    let may_plan = job.allows(take.get_value());
    let is_open = job.select(move |row, _| {
        row.job.is_open() && row.job.visit(visit).is_some_and(|it| !it.status.is_over())
    });
    let may_drop = job.allows(Action::DropVisit { visit });
    let press = move |action| job.session.press(job.id, action);
    let head = move || {
        let (heading, when, status) = facts.get()?;
        Some(view! {
            <header>
                <strong>{heading}</strong>
                {status_chip(status)}
            </header>
            <footer>
                <span class="muted">{when}</span>
                <SyncBadge badge=badge.get() />
            </footer>
        })
    };
    view! {
        <li>
            {head} <When holds=move || is_office && is_open.get()>
                <Assign job visit has_schedule=true />
            </When> <div class="buttons quiet">
                <When holds=move || !is_office && is_free.get() && may_plan.get()>
                    <button class="button" on:click=move |_| press(take.get_value())>
                        "Take this visit"
                    </button>
                </When>
                <When holds=may_drop>
                    <button class="button" on:click=move |_| press(Action::DropVisit { visit })>
                        "Remove visit"
                    </button>
                </When>
            </div>
        </li>
    }
    .into_any()
}
