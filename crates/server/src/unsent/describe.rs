//! An import's report in words, for the command line and the admin's screen.

use super::{Fate, Line, Report};
use crate::cli::counted;
use jobsheet_domain::Rejection;
use jobsheet_protocol::ImportedWork;

const APPLIED: &str = "applied";
const ALREADY_THERE: &str = "already there";
const REJECTED: &str = "rejected";
const LEFT_OUT: &str = "left out";

impl Report {
    pub fn describe(self) -> ImportedWork {
        let totals = [APPLIED, ALREADY_THERE, REJECTED, LEFT_OUT].map(|word| {
            let lines = self.lines.iter().filter(|line| result(&line.fate) == word);
            format!("{} {word}", lines.count())
        });
        let mut summary = format!("Work of {}: {}", self.author.name, totals.join(", "));
        if self.unreadable_count > 0 {
            let records = counted(self.unreadable_count as u64, "record");
            summary +=
                &format!("\nThe file also holds {records} that the app could not read. Keep it.");
        }
        let rows = self.lines.into_iter().map(cells).collect();
        ImportedWork { rows, summary }
    }
}

fn cells(line: Line) -> [String; 5] {
    let why = match &line.fate {
        Fate::Applied | Fate::AlreadyThere => String::new(),
        Fate::Rejected(rejection) => reason(rejection),
        Fate::LacksImages => "the photo's images did not arrive".into(),
    };
    [
        line.counter.to_string(),
        line.title,
        line.kind.into(),
        result(&line.fate).into(),
        why,
    ]
}

fn result(fate: &Fate) -> &'static str {
    match fate {
        Fate::Applied => APPLIED,
        Fate::AlreadyThere => ALREADY_THERE,
        Fate::Rejected(_) => REJECTED,
        Fate::LacksImages => LEFT_OUT,
    }
}

/// The rarer reasons are given as the protocol has them, which shows their details.
fn reason(rejection: &Rejection) -> String {
    let words = match rejection {
        Rejection::Reassigned { .. } => "the job was reassigned",
        Rejection::Cancelled { .. } => "the job was cancelled",
        Rejection::Deleted => "the job was deleted",
        Rejection::UnknownJob => "there is no such job",
        Rejection::NotYours => "it was never theirs",
        Rejection::NotAllowed => "their role does not allow it",
        Rejection::Clash { .. } => "someone else changed the same value",
        Rejection::Withdrawn => "they stopped sending it",
        other => return serde_json::to_string(other).expect("a rejection is plain data"),
    };
    words.into()
}
