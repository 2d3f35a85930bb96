//! `jobsheet import`.

use super::counted;
use crate::{
    Clock, Storage,
    store::Store,
    transfer::{self, Tally},
};
use anyhow::{Context, anyhow, ensure};
use clap::{Args, ValueEnum};
use jobsheet_import::{BadRowWriter, Choice, DateOrder, Encoding, Error, Options, Rows, Survey};
use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

#[derive(Args)]
pub struct Import {
    /// A CSV file with a header and one job in each row
    file: PathBuf,
    /// Read a field from this column, or from none if COLUMN is empty
    #[arg(long = "map", value_name = "FIELD=COLUMN")]
    choices: Vec<Choice>,
    /// How to read 03/04/2027, where the file does not settle it
    #[arg(long, value_name = "ORDER")]
    dates: Option<Dates>,
    /// For a file that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Write the bad rows to this file, to fix and import again
    #[arg(long, value_name = "FILE")]
    bad_rows: Option<PathBuf>,
    /// Say what would happen, and store nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dates {
    DayFirst,
    MonthFirst,
}

impl Import {
    /// Fails if any row is bad, once the good ones are in.
    pub async fn run(self, storage: &Storage) -> anyhow::Result<()> {
        let surveyed = self.survey();
        let (file, survey) = surveyed.with_context(|| self.file.display().to_string())?;
        let bad_rows = self.bad_rows.as_ref().map(|path| {
            let writer = self.open_bad_rows(path, &survey);
            writer.with_context(|| format!("cannot write {}", path.display()))
        });
        let bad_rows = bad_rows.transpose()?;
        let store = match self.dry_run && storage.lacks_database() {
            true => None,
            false => Some(Store::open(storage, false).await?),
        };
        let outcome = self.import(file, &survey, store.as_ref(), bad_rows).await;
        if let Some(store) = store {
            store.close().await;
        }
        let (tally, bad) = outcome?;
        writeln!(
            io::stdout(),
            "{}\n{}",
            columns(&survey),
            self.summary(tally, &survey)
        )?;
        let remedy = match &self.bad_rows {
            Some(path) => format!("fix and import {}", path.display()),
            None => "--bad-rows FILE writes a file to fix".to_owned(),
        };
        ensure!(bad == 0, "{} left out; {remedy}", counted(bad, "bad row"));
        Ok(())
    }

    fn survey(&self) -> anyhow::Result<(File, Survey)> {
        let mut file = File::open(&self.file)?;
        let metadata = file.metadata()?;
        ensure!(
            metadata.is_file(),
            "not a plain file, which is needed as it is read twice"
        );
        let options = Options {
            choices: self.choices.clone(),
            date_order: self.dates.map(|dates| match dates {
                Dates::DayFirst => DateOrder::DayFirst,
                Dates::MonthFirst => DateOrder::MonthFirst,
            }),
            encoding: self.encoding,
        };
        let survey = Survey::of(&file, metadata.len(), options).map_err(with_remedy)?;
        file.rewind()?;
        Ok((file, survey))
    }

    fn open_bad_rows(&self, path: &Path, survey: &Survey) -> anyhow::Result<BadRowWriter<File>> {
        let is_input = fs::canonicalize(path).ok() == Some(fs::canonicalize(&self.file)?);
        ensure!(!is_input, "it is the file that is being imported");
        Ok(BadRowWriter::new(File::create(path)?, survey)?)
    }

    /// Also returns the number of bad rows.
    async fn import(
        &self,
        file: File,
        survey: &Survey,
        store: Option<&Store>,
        mut bad_rows: Option<BadRowWriter<File>>,
    ) -> anyhow::Result<(Tally, u64)> {
        let firm = transfer::firm(store).await?;
        let mut import = transfer::Import::new(store, self.dry_run, Clock::system().now_ms());
        let mut bad = 0;
        for row in Rows::new(file, survey, &firm)? {
            match row? {
                Ok(row) => import.add(row).await?,
                Err(row) => {
                    bad += 1;
                    // A closed pipe is no reason to stop half way.
                    let _ = io::stderr().write_all(format!("{row}\n").as_bytes());
                    bad_rows.as_mut().map_or(Ok(()), |file| file.write(&row))?;
                }
            }
        }
        bad_rows.map_or(Ok(()), BadRowWriter::finish)?;
        Ok((import.finish().await?, bad))
    }

    fn summary(&self, tally: Tally, survey: &Survey) -> String {
        let verb = if self.dry_run { "Would add" } else { "Added" };
        let (added, there) = (counted(tally.added, "job"), tally.already_there);
        let mut summary = format!("{verb} {added}; {there} already there");
        if tally.unassigned > 0 {
            let jobs = counted(tally.unassigned, "job");
            summary += &format!("\n{jobs} left unassigned, as the engineer has no account");
        }
        for (status, rows) in &survey.unknown_statuses {
            let rows = counted(*rows as u64, "row");
            summary += &format!("\nStatus {status:?} is not known, and leaves a job open: {rows}");
        }
        summary.extend(tally.doubts.iter().flat_map(|doubt| ["\n", doubt]));
        summary
    }
}

fn columns(survey: &Survey) -> String {
    let lines = survey.columns.names().iter().enumerate().map(|(at, name)| {
        let fields = Vec::from_iter(survey.columns.fields_at(at).map(|field| field.name()));
        match fields.is_empty() {
            true => format!("  {name:?}: kept on the job\n"),
            false => format!("  {name:?}: {}\n", fields.join(", ")),
        }
    });
    format!(
        "Columns, from line {}:\n{}",
        survey.header_line,
        String::from_iter(lines)
    )
}

fn with_remedy(error: Error) -> anyhow::Error {
    let remedy = match error {
        Error::TooLarge | Error::TooManyRows => "split it into smaller files",
        Error::NotText { .. } => {
            "save it as \"CSV UTF-8\", or name its encoding, as in --encoding windows-1252"
        }
        Error::OpenQuote { .. } => "close it, or take it out",
        Error::NoTitle { .. } => "name one with --map title=COLUMN",
        Error::AmbiguousDates { .. } => "add --dates day-first or --dates month-first",
        Error::RowTooLong { .. } | Error::Empty | Error::NoSuchColumn { .. } | Error::Io(_) => {
            return error.into();
        }
    };
    anyhow!("{error}; {remedy}")
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes());
    encoding.ok_or("expected a label such as windows-1252, macintosh or utf-16le")
}
