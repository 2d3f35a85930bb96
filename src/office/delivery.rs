//! On the board: what has yet to reach each engineer.

use super::remote::{Fetched, Remote};
use crate::{components::marked, pages::records::Pages, state::Session, words};
use icondata_lu as lu;
use jobsheet_domain::{JobId, UserId};
use jobsheet_protocol::{Undelivered, paths};
use leptos::prelude::*;
use std::time::Duration;

/// A confirmation is no commit, so no event announces it.
const POLL: Duration = Duration::from_secs(3);
const PAGE_LINES: usize = 20;
const NOT_DELIVERED: &str = "Not delivered";
const UNKNOWN: &str = "Delivery unknown";

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    NotDelivered,
    Unknown,
}

impl Doubt {
    pub fn badge(self) -> AnyView {
        match self {
            Self::NotDelivered => marked("badge waiting", lu::LuPhoneOff, NOT_DELIVERED.into()),
            Self::Unknown => marked("badge synced", lu::LuCloudOff, UNKNOWN.into()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Delivery(Remote<Vec<Undelivered>>);

impl Delivery {
    pub fn watch() -> Self {
        let news = Session::current().select(|state| state.jobs_version());
        let remote = Remote::get(|| paths::UNDELIVERED.into());
        Self(remote.every(POLL).follow(news))
    }

    /// `None` if the server says that `engineer` has the job as it is now.
    pub fn doubt(self, engineer: UserId, job: JobId) -> Option<Doubt> {
        match &*self.0.fetched.read() {
            Fetched::Loading | Fetched::Offline | Fetched::Failed(_) => Some(Doubt::Unknown),
            Fetched::Ready(all) => {
                let behind = all.iter().find(|it| it.engineer == engineer)?;
                (behind.lacks_all || behind.jobs.contains(&job)).then_some(Doubt::NotDelivered)
            }
        }
    }

    /// The only place for a job that was cancelled or has left the engineer, as it has no card.
    pub fn list(self, is_open: bool) -> AnyView {
        let (session, pages) = (Session::current(), Pages::of(PAGE_LINES));
        let lines = Memo::new(move |_| match &*self.0.fetched.read() {
            Fetched::Ready(all) => Some(lines(all)),
            _ => None,
        });
        let total = Memo::new(move |_| lines.read().as_ref().map_or(0, Vec::len));
        let heading = move || match *self.0.fetched.read() {
            Fetched::Loading => "Checking delivery…".into(),
            Fetched::Ready(_) => format!("{NOT_DELIVERED} ({})", total.get()),
            Fetched::Offline | Fetched::Failed(_) => UNKNOWN.to_owned(),
        };
        let shown = move || {
            let lines = lines.read();
            let shown = lines.iter().flatten().take(pages.shown());
            Vec::from_iter(shown.map(|line| line.view(session)))
        };
        view! {
            <details class="undelivered" open=is_open>
                <summary>{heading}</summary>
                <ul aria-label=NOT_DELIVERED>{shown}</ul>
                {pages.more("Show more", total.into())}
            </details>
        }
        .into_any()
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Line {
    engineer: UserId,
    contact_ms: Option<i64>,
    /// `None` is all of theirs.
    job: Option<JobId>,
}

/// Single changes come first, as someone may be acting on what they replaced.
fn lines(all: &[Undelivered]) -> Vec<Line> {
    let mut lines = Vec::new();
    for behind in all {
        let jobs = behind.jobs.iter().copied().map(Some);
        lines.extend(
            jobs.chain(behind.lacks_all.then_some(None))
                .map(|job| Line {
                    engineer: behind.engineer,
                    contact_ms: behind.contact_ms,
                    job,
                }),
        );
    }
    lines.sort_by_key(|line| line.job.is_none());
    lines
}

impl Line {
    fn view(self, session: Session) -> AnyView {
        let name = session.select(move |state| words::person(Some(self.engineer), state));
        let what = match self.job {
            Some(job) => {
                let title = session.select(move |state| match state.job(job) {
                    Some(row) => words::title(&row.job.details.title),
                    None => "A deleted job".into(),
                });
                view! {
                    <a href=format!("/jobs/{job}") dir="auto">
                        {title}
                    </a>
                }
                .into_any()
            }
            None => view! { <strong>"All their jobs"</strong> }.into_any(),
        };
        let contact = match self.contact_ms {
            Some(contact_ms) => format!("Last contact {}", words::moment(contact_ms)),
            None => "No device is signed in".into(),
        };
        view! { <li>{what} <p dir="auto">{name}</p> <p class="muted">{contact}</p></li> }.into_any()
    }
}
