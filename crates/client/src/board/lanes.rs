//! Stacking one engineer's cards so that none hides another.

use super::{Card, Scale};

/// Cards that meet end to start may be this far out, by rounding.
const TOUCHING: f64 = 1e-9;

/// Places `cards`, which are in order of start, and says how many lanes they need.
pub(super) fn arrange(cards: &mut [Card], scale: &Scale) -> usize {
    mark_overlaps(cards);
    if scale.is_list {
        // The engineer's name has the first lane.
        cards
            .iter_mut()
            .zip(1..)
            .for_each(|(card, lane)| card.lane = lane);
        return cards.len() + 1;
    }
    let mut ends: Vec<f64> = Vec::new();
    for card in cards {
        let Some(schedule) = card.visit.schedule else {
            continue;
        };
        card.across = scale.across(schedule);
        let free = ends
            .iter()
            .position(|end| *end <= card.across.start + TOUCHING);
        card.lane = free.unwrap_or(ends.len());
        match free {
            Some(lane) => ends[lane] = card.across.end,
            None => ends.push(card.across.end),
        }
    }
    ends.len().max(1)
}

/// A visit that is over keeps no one from another.
fn mark_overlaps(cards: &mut [Card]) {
    let (mut latest, mut latest_end_ms) = (0, i64::MIN);
    for at in 0..cards.len() {
        let Some(schedule) = cards[at].visit.schedule.filter(|_| cards[at].is_movable()) else {
            continue;
        };
        if schedule.start_ms < latest_end_ms {
            cards[at].overlaps = true;
            cards[latest].overlaps = true;
        }
        if schedule.end_ms() > latest_end_ms {
            (latest, latest_end_ms) = (at, schedule.end_ms());
        }
    }
}
