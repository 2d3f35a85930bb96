//! `jobsheet import-unsent`.

use super::{counted, require_database, table, with_store};
use crate::{
    Clock,
    images::Images,
    unsent::{self, Fate, File, Line, Report},
};
use anyhow::{Context, ensure};
use clap::Args;
use jobsheet_domain::Rejection;
use jobsheet_protocol::limits::UNSENT_FILE_BYTES;
use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

const APPLIED: &str = "applied";
const ALREADY_THERE: &str = "already there";
const REJECTED: &str = "rejected";
const LEFT_OUT: &str = "left out";

#[derive(Args)]
pub struct ImportUnsent {
    /// What "Download unsent work" saved
    file: PathBuf,
}

impl ImportUnsent {
    pub async fn run(self, data: &Path) -> anyhow::Result<String> {
        require_database(data)?;
        let json = read(&self.file);
        let file =
            File::parse(&json.with_context(|| format!("cannot read {}", self.file.display()))?)?;
        let (images, now_ms) = (Images::open(data)?, Clock::system().now_ms());
        let import = async |store: &_| unsent::import(store, &images, file, now_ms).await;
        Ok(describe(with_store(data, import).await?))
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let (file, limit) = (fs::File::open(path)?, UNSENT_FILE_BYTES as u64);
    let check = |bytes: u64| {
        ensure!(
            bytes <= limit,
            "it is over the limit of {} MiB",
            limit >> 20
        );
        Ok(())
    };
    check(file.metadata()?.len())?;
    // A pipe has no length until it is read.
    let mut json = Vec::new();
    check(file.take(limit + 1).read_to_end(&mut json)? as u64)?;
    Ok(json)
}

fn describe(report: Report) -> String {
    let totals = [APPLIED, ALREADY_THERE, REJECTED, LEFT_OUT].map(|word| {
        let lines = report
            .lines
            .iter()
            .filter(|line| result(&line.fate) == word);
        format!("{} {word}", lines.count())
    });
    let rows = report.lines.into_iter().map(cells);
    let table = table::render(["NO", "TITLE", "CHANGE", "RESULT", "WHY"], rows);
    let mut text = format!(
        "{table}\n\nWork of {}: {}",
        report.author.name,
        totals.join(", ")
    );
    if report.unreadable_count > 0 {
        let records = counted(report.unreadable_count as u64, "record");
        text += &format!("\nThe file also holds {records} that the app could not read. Keep it.");
    }
    text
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
