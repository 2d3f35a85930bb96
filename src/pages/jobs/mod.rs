//! `/`: the list of jobs.

mod controls;
mod list;
mod row;

use crate::{
    components::{DayTotal, EmptyState, Notice, PageTitle, TimerWarning, When},
    state::{Session, lasting},
    words,
};
use controls::{Filters, Search, Tabs};
use icondata_lu as lu;
use jobsheet_browser::time;
use jobsheet_client::{Filter, Query, Tab, Who};
use leptos::prelude::*;
use list::List;

#[component]
pub fn JobsPage() -> impl IntoView {
    let session = Session::current();
    let query = session.query;
    let version = session.select(|state| state.jobs_version());
    let listing = Memo::new(move |_| {
        // A memo that is only tracked is never worked out, and so never fires.
        version.get();
        session.peek(|state| state.list(&lasting(query).read(), &lasting(session.today_ms).read()))
    });
    let is_office = session.select(|state| state.me().role.is_office());
    let flagged = Memo::new(move |_| match lasting(query).read().filter {
        Filter::Flagged => 0,
        _ => listing.read().flagged * usize::from(is_office.get()),
    });
    let show_flagged = move |_| {
        query.set(Query {
            tab: Tab::All,
            filter: Filter::Flagged,
            ..Query::default()
        });
    };
    let is_empty = Memo::new(move |_| listing.read().jobs.is_empty());
    view! {
        <div class="page" class:office=is_office>
            <header class="page-head">
                <PageTitle title="Jobs" />
                <div class="day">
                    <p class="muted">{move || time::day(lasting(session.today_ms).read().start)}</p>
                    <DayTotal />
                </div>
            </header>
            <TimerWarning />
            <div class="toolbar">
                <Tabs counts=Memo::new(move |_| listing.read().counts) />
                <Search />
                <Filters is_office />
            </div>
            <When holds=move || { flagged.get() > 0 }>
                <Notice icon=lu::LuFlag>
                    {move || {
                        format!(
                            "Work on {} arrived after the job had moved. ",
                            words::count(flagged.get(), "job"),
                        )
                    }} <button class="link" on:click=show_flagged>
                        "Show flagged jobs"
                    </button> " or " <a class="link" href="/inbox">
                        "open the inbox"
                    </a>
                </Notice>
            </When>
            <List listing />
            <When holds=is_empty>
                <NoJobs />
            </When>
        </div>
    }
}

#[component]
fn NoJobs() -> impl IntoView {
    let session = Session::current();
    let words = session.select(move |state| {
        let query = lasting(session.query).read();
        let is_narrowed = query.shown_tab() != query.tab
            || !query.text.is_empty()
            || (query.filter, query.who) != (Filter::Any, Who::Anyone);
        state.is_loaded().then_some(match query.tab {
            _ if !state.is_filled() => (
                "No jobs yet",
                "They download as soon as there is a connection.",
            ),
            _ if is_narrowed => ("No jobs match", "Try fewer words, or another filter."),
            Tab::Today => (
                "Nothing for today",
                "New jobs appear here as they are assigned.",
            ),
            Tab::Upcoming => ("Nothing coming up", "Jobs for later days appear here."),
            Tab::Done => (
                "Nothing finished yet",
                "Finished jobs stay here for 30 days.",
            ),
            Tab::All => ("No jobs", "Raise one with “New job”."),
        })
    });
    move || {
        words
            .get()
            .map(|(title, hint)| view! { <EmptyState icon=lu::LuInbox title hint /> })
    }
}
