//! A card on its way somewhere, by pointer or by arrow keys. Nothing is saved until it is put
//! down, so the engineers whom it passes never hear of it.

use super::Desk;
use crate::{pages::records::focus_soon, words};
use jobsheet_browser::time::ZONE;
use jobsheet_client::board::{Card, Nudge, Slot};
use jobsheet_domain::{UserId, VisitId};
use leptos::{ev, prelude::*};
use web_sys::{DragEvent, Element, KeyboardEvent};

pub const HELP_ID: &str = "board-help";

#[derive(Clone, PartialEq)]
pub struct Hold {
    card: Card,
    pub to: Slot,
    pub is_by_keys: bool,
    /// How far across its line the pointer was, if the card was dragged from one.
    grabbed_at: Option<f64>,
}

impl Hold {
    fn new(card: Card, is_by_keys: bool, grabbed_at: Option<f64>) -> Self {
        Self {
            to: card.slot(),
            card,
            is_by_keys,
            grabbed_at,
        }
    }
}

impl Desk {
    pub(super) fn start_drag(self, card: Card, event: &DragEvent) {
        if card.is_movable() {
            self.hold.set(Some(Hold::new(card, false, fraction(event))));
        }
    }

    /// `engineer` is whose line the pointer is over, or `None` for the unassigned list.
    pub(super) fn drag_over(self, engineer: Option<UserId>, event: &DragEvent) {
        let Some(hold) = self.hold.get_untracked() else {
            return;
        };
        event.prevent_default();
        let (old, scale) = (hold.card.visit.schedule, &self.board.read_untracked().scale);
        let at = fraction(event).filter(|_| !scale.is_list);
        let schedule = at.map(|at| scale.dropped(ZONE, old, hold.grabbed_at, at));
        let to = Slot {
            engineer,
            schedule: schedule.or(old),
        };
        if to != hold.to {
            self.hold.set(Some(Hold { to, ..hold }));
        }
    }

    pub(super) fn drop_on(self, engineer: Option<UserId>, event: &DragEvent) {
        self.drag_over(engineer, event);
        self.put_down();
    }

    /// The key itself is acted on when it reaches the window.
    pub(super) fn start_keys(self, card: Card, event: &KeyboardEvent) {
        if nudge(event).is_some() && self.hold.read_untracked().is_none() {
            self.hold.set(Some(Hold::new(card, true, None)));
        }
    }

    fn press(self, event: &KeyboardEvent) {
        let Some(hold) = self.hold.get_untracked().filter(|hold| hold.is_by_keys) else {
            return;
        };
        match (nudge(event), event.key().as_str()) {
            (Some(nudge), _) => {
                let to = self.board.read_untracked().nudged(ZONE, hold.to, nudge);
                self.hold.set(Some(Hold { to, ..hold }));
            }
            (_, "Enter" | " ") => self.put_down(),
            (_, "Escape" | "Tab") => {
                self.hold.set(None);
                refocus(hold.card.visit.id);
            }
            _ => return,
        }
        event.prevent_default();
    }

    fn put_down(self) {
        let Some(Hold {
            card,
            to,
            is_by_keys,
            ..
        }) = self.hold.write().take()
        else {
            return;
        };
        let actions = card.move_to(to);
        self.session.or_alert(async move {
            if !actions.is_empty() {
                self.session.act_all(actions).await?;
            }
            if is_by_keys {
                refocus(card.visit.id);
            }
            Ok(())
        });
    }
}

/// Says where the held card would go, or else how to move one.
#[component]
pub(super) fn HoldStatus(desk: Desk) -> impl IntoView {
    let keys = window_event_listener(ev::keydown, move |event| desk.press(&event));
    let pointer = window_event_listener(ev::pointerdown, move |_| desk.hold.set(None));
    on_cleanup(move || {
        keys.remove();
        pointer.remove();
    });
    let status = move || {
        let Hold {
            card,
            to,
            is_by_keys,
            ..
        } = desk.hold.get()?;
        let slot = desk.session.peek(|state| words::slot(to, state));
        let help = if is_by_keys {
            " Enter saves, Escape cancels."
        } else {
            ""
        };
        Some(format!("{}: {slot}.{help}", card.row.job.details.title))
    };
    view! {
        <p class="board-help muted" id=HELP_ID>
            "Drag a card, or press the arrow keys on its Move button. Enter opens a form."
        </p>
        <p class="board-status" role="status">
            {status}
        </p>
    }
    .into_any()
}

/// A card that changes line is drawn afresh, and loses the focus.
pub fn refocus(visit: VisitId) {
    focus_soon(None, move || {
        let find = |within| document().query_selector(&format!("{within} [data-visit='{visit}']"));
        find(".board-lines")
            .ok()?
            .or_else(|| find(".board-lists").ok()?)
    });
}

fn nudge(event: &KeyboardEvent) -> Option<Nudge> {
    Some(match event.key().as_str() {
        _ if event.alt_key() || event.meta_key() => return None,
        "ArrowLeft" => Nudge::Earlier,
        "ArrowRight" => Nudge::Later,
        "ArrowUp" => Nudge::Up,
        "ArrowDown" => Nudge::Down,
        _ => return None,
    })
}

/// How far across an engineer's line the pointer is, if it is on one.
fn fraction(event: &DragEvent) -> Option<f64> {
    let track = event_target::<Element>(event).closest(".track").ok()??;
    let frame = track.get_bounding_client_rect();
    Some((f64::from(event.client_x()) - frame.left()) / frame.width())
}
