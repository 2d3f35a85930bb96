//! A batch of rows into the outbox.

use super::{parser::BATCH_ROWS, words};
use crate::state::Session;
use gloo_timers::future::TimeoutFuture;
use jobsheet_browser::time;
use jobsheet_client::{ActError, State};
use jobsheet_domain::Intent;
use jobsheet_import::{Row, Sites};
use leptos::prelude::*;

const ROOM_CHECK_MS: u32 = 10;

/// Gives how many of the jobs were new to this device, and a sentence for each of the others that
/// may be another job with the same reference.
pub async fn queue(session: Session, rows: &[Row]) -> Result<(usize, Vec<String>), ActError> {
    let plan = |state: &State| plan(rows, state);
    session
        .perform(async |tab| tab.client.import(plan).await)
        .await
}

/// While sync is working, lets it keep up: settling one large exchange would be a long task.
pub async fn until_room(session: Session) {
    let is_syncing = || session.status.read_untracked().failure.is_none();
    while is_syncing() && session.peek(State::moving_count) > BATCH_ROWS {
        TimeoutFuture::new(ROOM_CHECK_MS).await;
    }
}

fn plan(rows: &[Row], state: &State) -> (Vec<Intent>, (usize, Vec<String>)) {
    let (mut new, mut doubts) = (Vec::new(), Vec::new());
    for row in rows {
        match state.known_title(row.id) {
            None => new.push(row),
            Some(title) if row.may_be_other_than(&title) => doubts.push(words::doubt(row, &title)),
            Some(_) => {}
        }
    }
    let (mut sites, now_ms) = (Sites::default(), time::now_ms());
    for site in new.iter().filter_map(|row| state.record(row.site()?)) {
        sites.learn(site);
    }
    let intents = new
        .iter()
        .flat_map(|&row| sites.intents(row.clone(), now_ms));
    (intents.collect(), (new.len(), doubts))
}
