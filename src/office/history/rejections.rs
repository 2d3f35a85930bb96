//! The inbox's list of what engineers could not do.

use super::{Entry, Page, job_title, trail_href};
use crate::{
    components::Each,
    office::remote::{Fetched, Remote},
    state::Session,
};
use jobsheet_domain::{Action, Completion, IntentId, JobId};
use leptos::prelude::*;
use serde::Deserialize;
use std::{collections::BTreeSet, time::Duration};

const PAGE_REJECTIONS: usize = 50;
/// A rejection changes no job, so nothing announces it.
const POLL_INTERVAL: Duration = Duration::from_secs(15);

#[derive(Clone, PartialEq, Deserialize)]
struct Unresolved {
    job: JobId,
    title: String,
    entry: Entry,
}

#[derive(Clone, Copy)]
pub struct Rejections {
    remote: Remote<Page<Unresolved>>,
    shown: Memo<Vec<Unresolved>>,
}

impl Rejections {
    pub fn watch() -> Self {
        let session = Session::current();
        let queued = session.select(|state| {
            let resolved = state
                .entries()
                .filter_map(|entry| match entry.intent.action {
                    Action::Resolve { rejected, .. } => Some(rejected),
                    _ => None,
                });
            BTreeSet::from_iter(resolved)
        });
        let news = session.select(move |state| (state.jobs_version(), queued.get()));
        let path = || format!("/api/v1/rejections?limit={PAGE_REJECTIONS}");
        let remote = Remote::<Page<Unresolved>>::get(path)
            .every(POLL_INTERVAL)
            .follow(news);
        // The last answer stays while there is no signal, so the dispatcher can work through it.
        let listed = Memo::new(move |last: Option<&Vec<_>>| match &*remote.fetched.read() {
            Fetched::Ready(page) => page.items.clone(),
            _ => last.cloned().unwrap_or_default(),
        });
        // A resolution leaves the outbox before the next answer comes, and must not flicker back.
        let hidden = Memo::new(move |last: Option<&BTreeSet<IntentId>>| {
            let mut hidden = last.cloned().unwrap_or_default();
            hidden.extend(queued.get());
            session.read(|state| {
                for refusal in state.attention().flat_map(|item| item.refusals()) {
                    if let Action::Resolve { rejected, .. } = refusal.intent.action
                        && !queued.read().contains(&rejected)
                    {
                        hidden.remove(&rejected);
                    }
                }
            });
            hidden
        });
        let shown = Memo::new(move |_| {
            let (mut listed, hidden) = (listed.get(), hidden.read());
            listed.retain(|it| !hidden.contains(&it.entry.intent));
            listed
        });
        Self { remote, shown }
    }

    /// Of those on the first page.
    pub fn count(self) -> usize {
        self.shown.read().len()
    }

    /// Whether the server has said that there are none.
    pub fn are_none(self) -> bool {
        matches!(*self.remote.fetched.read(), Fetched::Ready(_)) && self.shown.read().is_empty()
    }

    pub fn view(self) -> AnyView {
        let more = |page: &Page<Unresolved>| {
            let note = "Older rejections appear as you resolve these.";
            (page.next.as_ref())
                .map(|_| view! { <p class="muted">{note}</p> })
                .into_any()
        };
        view! {
            <Each of=move || self.shown.get() key=|it| it.entry.intent children=item />
            {self.remote.view(more)}
        }
        .into_any()
    }
}

fn item(Unresolved { job, title, entry }: Unresolved) -> AnyView {
    let session = Session::current();
    let rejected = entry.intent;
    let resolve = move |completion| Action::Resolve {
        rejected,
        completion,
    };
    let completion = entry
        .action
        .as_ref()
        .and_then(|action| Completion::claimed_by(entry.user, action));
    let is_held = session.select(move |state| state.job(job).is_some());
    let complete = move || {
        (completion.is_some() && is_held.get()).then(|| {
            view! {
                <button
                    class="button primary"
                    on:click=move |_| session.press(job, resolve(completion))
                >
                    "Complete it after all"
                </button>
            }
        })
    };
    view! {
        <article class="card history-job">
            {job_title(job, &title)} {session.peek(|state| entry.view(job, state))}
            <div class="buttons">
                {complete}
                <button class="button" on:click=move |_| session.press(job, resolve(None))>
                    "Leave it"
                </button> <a class="button" href=trail_href(job)>
                    "Audit trail"
                </a>
            </div>
        </article>
    }
    .into_any()
}
