//! Why the app is still at an address that is not the firm's.

use super::count;
use crate::state::{Hold, Remains};

pub fn moved(origin: &str) -> String {
    let address = origin.split_once("://").map_or(origin, |(_, rest)| rest);
    format!("Jobsheet has moved to {address}")
}

/// The first thing to be done about it.
pub fn remains(remains: &Remains) -> String {
    let (forms, others) = (remains.drafts.len(), remains.others);
    if remains.waiting > 0 {
        let changes = count(remains.waiting, "change");
        format!("Carry on here until it has sent {changes}.")
    } else if remains.attention > 0 {
        let changes = count(remains.attention, "rejected change");
        format!("First deal with {changes}, under Sync.")
    } else if let Some(hold) = remains.hold {
        String::from(match hold {
            Hold::Photos => "Stay here until your photos have been stored and sent.",
            Hold::SignIn => "Sign in here once more first, so that nothing is left behind.",
            Hold::Sync => "Carry on here until it has synced.",
        })
    } else if forms > 0 {
        let forms = count(forms, "unfinished form");
        format!("You have {forms} here, which will not go with you.")
    } else if others > 0 {
        let changes = count(others, "unsent change");
        format!(
            "Someone left {changes} at this address. They need to sign in here to send their work."
        )
    } else if remains.is_unsure {
        "This browser cannot tell whether anyone left unsent work at this address.".into()
    } else {
        "Nothing is left to send from here. Sign in there, and replace any home screen icon.".into()
    }
}
