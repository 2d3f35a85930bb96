//! The visit's checklist.

use super::Shown;
use crate::components::{Card, Icon, SyncBadge, flag_line};
use icondata_lu as lu;
use jobsheet_client::{Badge, Target};
use jobsheet_domain::{Action, VisitId};
use leptos::prelude::*;

#[component]
pub fn Checklist(job: Shown) -> impl IntoView {
    let checklist = job.select(|row, _| {
        let visit = row.job.current_visit()?;
        let mut items = visit.checklist.clone();
        // Ticks can arrive for a job whose checklist the office does not have.
        let ticked = visit
            .ticks
            .last()
            .map_or(0, |tick| usize::from(tick.item) + 1);
        items.extend((items.len()..ticked).map(|at| format!("Item {}", at + 1)));
        (!items.is_empty()).then_some((visit.id, items))
    });
    move || {
        let (visit, items) = checklist.get()?;
        let item = move |(text, item)| view! { <Item job visit item text /> };
        Some(view! {
            <Card title="Checklist">
                <ul class="lines checklist">
                    {items.into_iter().zip(0u16..).map(item).collect_view()}
                </ul>
            </Card>
        })
    }
}

#[component]
fn Item(job: Shown, visit: VisitId, item: u16, text: String) -> impl IntoView {
    let tick = job.select(move |row, _| {
        let ticks = &row.job.current_visit()?.ticks;
        ticks.iter().find(|tick| tick.item == item).copied()
    });
    let is_done = move || tick.get().is_some_and(|tick| tick.done);
    let badge = job.select(move |_, state| {
        let badge = state.badge_where(job.id, |intent| {
            Target::of(intent) == Target::Item(visit, item)
        });
        (badge != Badge::Synced || is_done()).then_some(badge)
    });
    let toggle = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let done = input.checked();
        job.session.or_alert(async move {
            let stored = job
                .session
                .act(job.id, vec![Action::Tick { visit, item, done }])
                .await;
            stored.inspect_err(|_| input.set_checked(!done))
        });
    };
    let flag = move || tick.get()?.stamp.flag.map(flag_line);
    // The tick is drawn from the class, not from the input, so it shows only once it is stored.
    view! {
        <li class:done=is_done>
            <label>
                <input type="checkbox" prop:checked=is_done on:change=toggle />
                <Icon icon=lu::LuCheck />
                <span class="line-body">
                    <span class="item">{text}</span>
                    {flag}
                    {move || badge.get().map(|badge| view! { <SyncBadge badge /> })}
                </span>
            </label>
        </li>
    }
}
