//! What the server remembers and devices do not: old jobs, audit trails and rejections.

mod rejections;
mod search;
mod trail;
mod words;

pub use rejections::Rejections;
pub use search::search;
pub use trail::trail;

use jobsheet_domain::{Action, DeviceId, Intent, IntentId, JobId, Rejection, UserId};
use leptos::prelude::*;
use leptos_router::{hooks::use_location, location::Url};
use serde::Deserialize;

#[derive(Clone, PartialEq, Deserialize)]
struct Page<T> {
    items: Vec<T>,
    next: Option<String>,
}

/// A line of the audit trail.
#[derive(Clone, PartialEq, Deserialize)]
struct Entry {
    intent: IntentId,
    user: UserId,
    device: DeviceId,
    done_ms: Option<i64>,
    synced_ms: i64,
    action: Option<Action>,
    rejection: Option<Rejection>,
}

impl Entry {
    fn intent(&self, job: JobId) -> Option<Intent> {
        Some(Intent {
            id: self.intent,
            unit: job.into(),
            done_ms: self.done_ms?,
            action: self.action.clone()?,
        })
    }

    /// Who did what and when, their own words, and why it was rejected.
    fn view(&self, job: JobId, state: &jobsheet_client::State) -> AnyView {
        let intent = self.intent(job);
        let text = intent.as_ref().and_then(crate::words::own_words);
        let what = words::what(intent.as_ref(), state);
        let text = text.filter(|text| !what.contains(&format!("“{text}”")));
        let why = self.rejection.as_ref();
        view! {
            <strong dir="auto">{what}</strong>
            {text
                .map(|text| {
                    view! {
                        <p class="prose" dir="auto">
                            {text}
                        </p>
                    }
                })}
            <p class="muted">{words::who_and_when(self, state)}</p>
            {why.map(|why| view! { <p class="rejected">{words::rejected(why, state)}</p> })}
        }
        .into_any()
    }
}

/// The address's `cursor`, to be added to a request's query.
fn cursor_query() -> Memo<String> {
    let cursor = super::query_value("cursor");
    Memo::new(move |_| match cursor.read().as_str() {
        "" => String::new(),
        cursor => format!("&cursor={}", Url::escape(cursor)),
    })
}

/// Each page has an address, so Back returns to the one before.
fn next_link(next: Option<&String>, label: &'static str, query: String) -> AnyView {
    let path = use_location().pathname.get_untracked();
    let link = |cursor: &String| {
        let href = format!("{path}?{query}&cursor={}", Url::escape(cursor));
        view! {
            <div class="buttons">
                <a class="button" href=href>
                    {label}
                </a>
            </div>
        }
    };
    next.map(link).into_any()
}

fn trail_href(job: JobId) -> String {
    format!("/office/trail?job={job}")
}

/// A link if the device holds the job.
fn job_title(job: JobId, title: &str) -> AnyView {
    let title = crate::words::title(title);
    let is_held = crate::state::Session::current().select(move |state| state.job(job).is_some());
    let draw = move || match is_held.get() {
        true => view! { <a href=format!("/jobs/{job}")>{title.clone()}</a> }.into_any(),
        false => title.clone().into_any(),
    };
    view! { <h2 dir="auto">{draw}</h2> }.into_any()
}
