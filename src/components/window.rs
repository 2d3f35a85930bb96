//! Draws only the rows near the screen, so a list costs the same at any length.

use leptos::{ev, html::Ul, prelude::*};
use std::ops::Range;

/// Rows drawn beyond each edge of the screen, so that a fling shows no gap.
const SPARE_ROWS: usize = 10;
/// Fills a phone's screen. The list is measured before its first paint.
const FIRST_ROWS: usize = 9;
/// A list this short is drawn whole, for the browser's own search and for screen readers.
const WHOLE_ROWS: usize = 24;

/// Which of its `total` rows `list` should draw. The style sheet must give every row one height,
/// and the list the height of them all.
pub fn rows_near_screen(list: NodeRef<Ul>, total: Memo<usize>) -> Memo<Range<usize>> {
    let near = RwSignal::new(0..FIRST_ROWS);
    let measure = move || {
        let rows = list
            .get_untracked()
            .and_then(|list| rows_near(&list, total.get_untracked()));
        if let Some(rows) = rows.filter(|rows| *rows != *near.read_untracked()) {
            near.set(rows);
        }
    };
    let listeners = [
        window_event_listener(ev::scroll, move |_| measure()),
        window_event_listener(ev::resize, move |_| measure()),
    ];
    on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
    Effect::new(move || {
        total.get();
        // In the next frame, which has to lay the list out anyway.
        request_animation_frame(move || {
            if total.try_get_untracked().is_some() {
                measure();
            }
        });
    });
    Memo::new(move |_| {
        let (near, total) = (near.get(), total.get());
        if total <= WHOLE_ROWS {
            return 0..total;
        }
        let start = near.start.min(total.saturating_sub(near.len()));
        start..near.end.min(total)
    })
}

fn rows_near(list: &web_sys::Element, total: usize) -> Option<Range<usize>> {
    let frame = list.get_bounding_client_rect();
    let row_px = Some(frame.height() / total as f64).filter(|px| px.is_normal())?;
    let screen_px = window().inner_height().ok()?.as_f64()?;
    let first = (-frame.top() / row_px) as usize;
    // A whole screen, even below the fold: what is above the list may close with no event.
    let fit = (screen_px / row_px).ceil() as usize;
    // A drag comes before any fling.
    let spare = if window().scroll_y() == Ok(0.0) {
        0
    } else {
        SPARE_ROWS
    };
    Some(first.saturating_sub(spare)..first + fit + spare)
}
