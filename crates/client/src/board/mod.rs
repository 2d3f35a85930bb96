//! The dispatcher's board: whose each visit is, where it is drawn, and what moving it means.

mod lanes;
mod moves;
mod scale;

pub use moves::{Nudge, Slot};
pub use scale::{Period, Scale};

use crate::Row;
use jobsheet_domain::{Life, Person, UserId, Visit};
use std::{collections::HashMap, ops::Range, sync::Arc};

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub scale: Scale,
    pub lines: Vec<Line>,
    /// These three hold open visits, whatever their date.
    pub urgent: Vec<Card>,
    pub unassigned: Vec<Card>,
    /// Assigned, but with no time.
    pub undated: Vec<Card>,
}

/// One engineer's visits in the period, earliest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub engineer: UserId,
    pub cards: Vec<Card>,
    /// Counted from the top of the board. Every lane has the same height.
    pub lanes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub row: Arc<Row>,
    pub visit: Visit,
    /// Whether its engineer is also due somewhere else.
    pub overlaps: bool,
    /// Counted from the top of its line.
    pub lane: usize,
    /// In fractions of the board's width.
    pub across: Range<f64>,
}

impl Board {
    /// Each working engineer among `people` has a line, and so has anyone else with a visit to show.
    pub fn new(
        period: Period,
        people: &[&Person],
        jobs: &mut dyn Iterator<Item = &Arc<Row>>,
    ) -> Self {
        let mut scale = Scale::new(period);
        let mut dated: HashMap<UserId, Vec<Card>> = HashMap::new();
        let [mut urgent, mut unassigned, mut undated] = [const { Vec::new() }; 3];
        for row in jobs.filter(|row| row.job.life == Life::Live) {
            for visit in &row.job.visits {
                let card = || Card::new(row, visit);
                let is_open = !visit.status.is_over();
                if is_open && row.job.is_urgent {
                    urgent.push(card());
                }
                match (visit.engineer, visit.schedule) {
                    (None, _) if is_open => unassigned.push(card()),
                    (Some(_), None) if is_open => undated.push(card()),
                    (Some(engineer), Some(schedule)) if scale.take_in(schedule) => {
                        dated.entry(engineer).or_default().push(card());
                    }
                    _ => {}
                }
            }
        }
        let mut lines: Vec<Line> = Vec::new();
        for person in people {
            let mut cards = dated.remove(&person.id).unwrap_or_default();
            if cards.is_empty() && (person.role.is_office() || person.is_disabled) {
                continue;
            }
            sort(&mut cards, false);
            let top = lines.last().map_or(0, |line| line.lanes.end);
            lines.push(Line {
                engineer: person.id,
                lanes: top..top + lanes::arrange(&mut cards, &scale),
                cards,
            });
        }
        for list in [&mut urgent, &mut unassigned, &mut undated] {
            sort(list, true);
        }
        Self {
            scale,
            lines,
            urgent,
            unassigned,
            undated,
        }
    }

    pub fn lane_count(&self) -> usize {
        self.lines.last().map_or(0, |line| line.lanes.end)
    }

    /// The lines that have any of these lanes.
    pub fn lines_in(&self, lanes: Range<usize>) -> impl Iterator<Item = &Line> {
        let lines = self.lines.iter();
        lines.filter(move |line| line.lanes.start < lanes.end && lanes.start < line.lanes.end)
    }

    pub fn line(&self, engineer: UserId) -> Option<&Line> {
        self.lines.iter().find(|line| line.engineer == engineer)
    }
}

impl Card {
    fn new(row: &Arc<Row>, visit: &Visit) -> Self {
        Self {
            row: Arc::clone(row),
            visit: visit.clone(),
            overlaps: false,
            lane: 0,
            across: 0.0..1.0,
        }
    }

    pub fn is_movable(&self) -> bool {
        !self.visit.status.is_over()
    }
}

/// By start, and then those with none, oldest first.
fn sort(cards: &mut [Card], puts_urgent_first: bool) {
    cards.sort_unstable_by_key(|Card { row, visit, .. }| {
        let can_wait = puts_urgent_first && !row.job.is_urgent;
        let start_ms = visit.schedule.map_or(i64::MAX, |it| it.start_ms);
        (can_wait, start_ms, row.job.created.done_ms, visit.id)
    });
}
