//! Which jobs a list shows, and in what order.

use crate::{
    Attention, Row, State,
    roll::{Group, Line},
    search::Words,
};
use jobsheet_domain::{Audience, Job, JobId, Life, Status, UnitId, UserId, Visit};
use rustc_hash::FxHashSet;
use std::{collections::BinaryHeap, ops::Range, sync::Arc};

const USUAL_TEXT_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    /// Everything set for today, then open jobs that have no date or are overdue.
    #[default]
    Today,
    Upcoming,
    Done,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    Any,
    Open,
    InProgress,
    Waiting,
    NeedsAttention,
    Flagged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Who {
    #[default]
    Anyone,
    /// An open visit has no engineer.
    Nobody,
    Engineer(UserId),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub tab: Tab,
    /// Words that must all appear. A search looks in every tab.
    pub text: String,
    pub filter: Filter,
    pub who: Who,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub jobs: Vec<JobId>,
    /// How many jobs match in each of [`Tab::ALL`].
    pub counts: [usize; 4],
    /// Jobs with flagged evidence, whatever the query.
    pub flagged: usize,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Today, Self::Upcoming, Self::Done, Self::All];

    fn holds(self, group: Group, is_open: bool) -> bool {
        match self {
            Self::Today => group <= Group::Overdue,
            Self::Upcoming => group == Group::Upcoming,
            Self::Done => !is_open,
            Self::All => true,
        }
    }
}

impl Query {
    pub fn shown_tab(&self) -> Tab {
        match self.text.trim() {
            "" => self.tab,
            _ => Tab::All,
        }
    }
}

impl Row {
    /// Made on first use. Phone numbers and postcodes are found with or without their spaces.
    fn search_text(&self) -> &str {
        self.search_text.get_or_init(|| {
            let details = &self.job.details;
            let fields = [
                &details.title,
                &details.customer,
                &details.address,
                &details.description,
                &details.reference,
            ];
            let mut text = Vec::with_capacity(USUAL_TEXT_BYTES);
            for field in fields {
                text.extend_from_slice(field.as_bytes());
                text.push(b'\n');
            }
            text.extend(details.address.bytes().filter(|&it| it != b' '));
            text.push(b'\n');
            text.extend(
                details
                    .phone
                    .bytes()
                    .filter(|it| !matches!(it, b' ' | b'-' | b'(' | b')')),
            );
            let text = String::from_utf8(text).expect("only whole characters were left out");
            text.to_lowercase()
        })
    }
}

impl State {
    /// `today_ms` is the user's local day.
    pub fn list(&self, query: &Query, today_ms: &Range<i64>) -> Listing {
        let words = Words::new(&query.text);
        let picked = self.picked_by(query.filter);
        let (shown, viewer) = (query.shown_tab(), self.audience());
        let mut listing = Listing::default();
        let mut ranked = Vec::new();
        for line in &self.roll(today_ms).lines {
            let Line { group, is_open, .. } = *line;
            listing.flagged += usize::from(line.is_listed && line.is_flagged);
            if !passes(line, viewer, query, &picked) || !words.are_in(|| line.row.search_text()) {
                continue;
            }
            for (count, tab) in listing.counts.iter_mut().zip(Tab::ALL) {
                *count += usize::from(tab.holds(group, is_open));
            }
            if shown.holds(group, is_open) {
                // Nearest to now first, on either side of it.
                let looks_back =
                    shown == Tab::Done || matches!(group, Group::Overdue | Group::Past);
                let direction = if looks_back { -1 } else { 1 };
                ranked.push((group, direction * line.listed_ms, line.created_ms, line.id));
            }
        }
        ranked.sort_unstable();
        listing.jobs = ranked.into_iter().map(|(.., id)| id).collect();
        listing
    }

    /// The jobs with evidence that awaits the office, earliest first.
    pub fn flagged(&self) -> Vec<Arc<Row>> {
        let rows = self.jobs().filter(|row| row.job.is_flagged());
        let keys = BinaryHeap::from_iter(rows.map(|row| (row.job.listed_ms(), row.job.id)));
        let sorted = keys.into_sorted_vec().into_iter();
        sorted.filter_map(|(_, id)| self.job(id).cloned()).collect()
    }

    /// Does the slow part of a first search ahead of time.
    pub fn prepare_search(&self) {
        for row in self.jobs() {
            row.search_text();
        }
    }

    /// The jobs that pass a filter on sync state.
    fn picked_by(&self, filter: Filter) -> FxHashSet<UnitId> {
        match filter {
            Filter::Waiting => self.outbox.units().collect(),
            Filter::NeedsAttention => {
                let set_aside = self.entries().filter(|entry| entry.aside.is_some());
                let set_aside = set_aside.map(|entry| entry.intent.unit);
                set_aside
                    .chain(self.attention().map(Attention::unit))
                    .collect()
            }
            _ => FxHashSet::default(),
        }
    }
}

fn passes(line: &Line, viewer: Audience, query: &Query, picked: &FxHashSet<UnitId>) -> bool {
    let job = &line.row.job;
    let is_theirs = match query.who {
        Who::Anyone => true,
        Who::Nobody => open_visits(job).any(|visit| visit.engineer.is_none()),
        Who::Engineer(user) => job.has_engineer(user),
    };
    let is_under_way = |visit: &Visit| {
        let is_own = visit.engineer.map(Audience::Engineer) == Some(viewer);
        visit.status != Status::Scheduled && (is_own || viewer == Audience::Office)
    };
    is_theirs
        && match query.filter {
            // A rejection's job may have left the list, and is what this filter is for.
            Filter::Waiting | Filter::NeedsAttention => picked.contains(&line.id.into()),
            _ if !line.is_listed => false,
            Filter::Any => true,
            Filter::Open => line.is_open,
            Filter::InProgress => open_visits(job).any(is_under_way),
            Filter::Flagged => line.is_flagged,
        }
}

fn open_visits(job: &Job) -> impl Iterator<Item = &Visit> {
    let is_open = |visit: &&Visit| job.life == Life::Live && !visit.status.is_over();
    job.visits.iter().filter(is_open)
}
