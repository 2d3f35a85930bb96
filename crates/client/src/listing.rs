//! Which jobs a list shows, and in what order.

use crate::{Attention, Row, State, search::Words};
use jobsheet_domain::{Audience, Job, JobId, Life, Status, UnitId, UserId, Visit};
use rustc_hash::FxHashSet;
use std::{collections::BinaryHeap, ops::Range, sync::Arc};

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

/// Where a job stands in time. Lists show the groups in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Today,
    Undated,
    Overdue,
    Upcoming,
    Past,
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

impl Group {
    fn of(job: &Job, viewer: Audience, is_open: bool, today_ms: &Range<i64>) -> Self {
        let schedule = job.visit_for(viewer).and_then(|visit| visit.schedule);
        match schedule {
            None if is_open => Self::Undated,
            _ if today_ms.contains(&job.listed_ms_for(viewer)) => Self::Today,
            Some(schedule) if is_open && schedule.start_ms < today_ms.start => Self::Overdue,
            _ if is_open => Self::Upcoming,
            _ => Self::Past,
        }
    }
}

impl Row {
    /// Made on first use. Phone numbers and postcodes are found with or without their spaces.
    fn search_text(&self) -> &str {
        self.search_text.get_or_init(|| {
            let details = &self.job.details;
            let mut text = [
                details.title.as_str(),
                &details.customer,
                &details.address,
                &details.description,
                &details.reference,
                "",
            ]
            .join("\n");
            text.extend(details.address.split(' '));
            text.push('\n');
            text.extend(details.phone.split([' ', '-', '(', ')']));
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
        // A rejection's job may have left the list, and is what this filter is for.
        let rejected = picked.iter().filter_map(|id| self.job(id.job()));
        let departed = rejected.filter(|row| !self.is_listed(row));
        for row in self.jobs().chain(departed) {
            let job = &row.job;
            listing.flagged += usize::from(job.is_flagged());
            if !passes(job, viewer, query, &picked) || !words.are_in(|| row.search_text()) {
                continue;
            }
            let is_open = job.is_open_for(viewer);
            let group = Group::of(job, viewer, is_open, today_ms);
            for (count, tab) in listing.counts.iter_mut().zip(Tab::ALL) {
                *count += usize::from(tab.holds(group, is_open));
            }
            if shown.holds(group, is_open) {
                // Nearest to now first, on either side of it.
                let looks_back =
                    shown == Tab::Done || matches!(group, Group::Overdue | Group::Past);
                let direction = if looks_back { -1 } else { 1 };
                ranked.push((
                    group,
                    direction * job.listed_ms_for(viewer),
                    job.created.done_ms,
                    job.id,
                ));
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

fn passes(job: &Job, viewer: Audience, query: &Query, picked: &FxHashSet<UnitId>) -> bool {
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
            Filter::Any => true,
            Filter::Open => job.is_open_for(viewer),
            Filter::InProgress => open_visits(job).any(is_under_way),
            Filter::Waiting | Filter::NeedsAttention => picked.contains(&job.id.into()),
            Filter::Flagged => job.is_flagged(),
        }
}

fn open_visits(job: &Job) -> impl Iterator<Item = &Visit> {
    let is_open = |visit: &&Visit| job.life == Life::Live && !visit.status.is_over();
    job.visits.iter().filter(is_open)
}
