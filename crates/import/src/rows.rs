//! The second reading of a file, which turns each record into a job or says why it cannot.

use crate::{
    BadRow, Error, Field, Firm, Row, Survey,
    cells::{Cells, Fault},
    firm::Unmatched,
    identity::Identities,
    row::KEPT_ENGINEER,
    schedule, status,
    table::{Record, Table},
    text,
};
use jobsheet_domain::{
    Actor, Details, Field as Detail, NewJob, Rejection, Role, Subject, UserId, apply, limits,
};
use std::io::Read;
use uuid::Uuid;

pub struct Rows<'a, R> {
    table: Table<R>,
    survey: &'a Survey,
    firm: &'a Firm,
    identities: Identities,
}

impl<'a, R: Read> Rows<'a, R> {
    /// `input` is the surveyed file, from its start again.
    pub fn new(input: R, survey: &'a Survey, firm: &'a Firm) -> Result<Self, Error> {
        Ok(Self {
            table: Table::open(input, &survey.options)?,
            survey,
            firm,
            identities: Identities::default(),
        })
    }

    fn read(&mut self, record: &Record) -> Result<Row, Fault> {
        let mut cells = Cells::new(record, self.survey)?;
        let id = self.identities.of(record, self.survey)?;
        let is_exported = cells.take(Field::Id).is_some();
        let details = details(&mut cells);
        if !is_exported {
            require_work(&details.title)?;
        }
        let schedule = schedule::read(&mut cells, &self.firm.zone)?;
        let is_urgent = urgency(&mut cells)?;
        let standing = status::read(&mut cells);
        let asset = cells.take(Field::Asset).map(str::to_owned);
        let named = cells.take(Field::Engineer).unwrap_or_default();
        let engineers = self.engineers(named, is_exported)?;
        let mut extras = cells.into_extras();
        if engineers.is_empty() && !named.is_empty() {
            extras.push((KEPT_ENGINEER.to_owned(), named.to_owned()));
        }
        let mut engineers = engineers.into_iter();
        let row = Row {
            line: record.line,
            size_bytes: record.cells.iter().map(String::len).sum(),
            id,
            job: NewJob {
                details,
                engineer: engineers.next(),
                schedule,
                is_urgent,
                extras,
                ..NewJob::default()
            },
            asset,
            colleagues: engineers.collect(),
            standing,
        };
        self.rehearse(&row).map_err(explain)?;
        Ok(row)
    }

    /// An unknown name is a slip to fix, unless the jobs have come here ahead of the accounts.
    fn engineers(&self, named: &str, is_exported: bool) -> Result<Vec<UserId>, Fault> {
        let may_be_unknown = is_exported || self.firm.people.iter().next().is_none();
        let cause = match self.firm.find_all(named) {
            Ok(engineers) => return Ok(engineers),
            Err(Unmatched::Unknown(_)) if may_be_unknown => return Ok(Vec::new()),
            Err(Unmatched::Unknown(name)) => {
                format!("no active account has the name or email {name:?}")
            }
            Err(Unmatched::Shared(name)) => format!("several are called {name:?}; give an email"),
        };
        Err(Fault::new(Field::Engineer, cause))
    }

    /// A rejection by the server would be for good, as the mended row may have the same id.
    fn rehearse(&self, row: &Row) -> Result<(), Rejection> {
        let actor = Actor {
            user: UserId(Uuid::nil()),
            role: Role::Dispatcher,
            has_held_unit: false,
            has_held_site: false,
            people: &self.firm.people,
        };
        let mut job = None;
        (row.intents(0).iter()).try_for_each(|intent| apply(&mut job, intent, actor))
    }
}

impl<R: Read> Iterator for Rows<'_, R> {
    type Item = Result<Result<Row, BadRow>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.table.next()?.map(|record| {
            let row = self.read(&record);
            row.map_err(|fault| BadRow::new(record, fault, &self.survey.columns))
        }))
    }
}

fn details(cells: &mut Cells) -> Details {
    let mut details = Details::default();
    for detail in Detail::ALL {
        *details.get_mut(detail) = cells.take(detail.into()).unwrap_or_default().to_owned();
    }
    let parts = [Field::Address, Field::City, Field::Region, Field::Postcode];
    details.address = Vec::from_iter(parts.iter().filter_map(|it| cells.take(*it))).join(", ");
    if cells.survey.columns.position(Field::Title).is_none() {
        details.title = text::headline(&details.description, limits::TITLE_CHARS);
        if details.title == details.description {
            details.description.clear();
        }
    }
    details
}

/// Catches the totals and ruled lines that people put below a table.
fn require_work(title: &str) -> Result<(), Fault> {
    match text::key(title).as_str() {
        "" | "total" | "totals" | "subtotal" | "grandtotal" if !title.is_empty() => {
            Err(Fault::new(Field::Title, format!("{title:?} is not a job")))
        }
        _ => Ok(()),
    }
}

/// A priority has each firm's own scale, so one that is not known is left to be kept on the job.
fn urgency(cells: &mut Cells) -> Result<bool, Fault> {
    let field = Field::Urgent;
    let cell = cells.peek(field).unwrap_or_default();
    let column = cells.survey.columns.name(field).unwrap_or_default();
    let is_urgent = match text::fold(cell).trim_end_matches(['.', '!']) {
        "yes" | "y" | "true" | "1" | "x" | "✓" | "urgent" | "high" | "critical" | "emergency" => {
            true
        }
        "" | "-" | "no" | "n" | "false" | "0" | "low" | "medium" | "normal" | "standard"
        | "routine" => false,
        _ if text::key(column) == "priority" => return Ok(false),
        _ => return Err(Fault::new(field, format!("{cell:?} is neither yes nor no"))),
    };
    cells.take(field);
    Ok(is_urgent)
}

fn explain(rejection: Rejection) -> Fault {
    match rejection {
        Rejection::Required { .. } => Fault::new(Field::Title, "a job needs a title"),
        Rejection::TooLong {
            subject: Subject::Detail(detail),
            max_chars,
        } => Fault::new(Field::from(detail), format!("over {max_chars} characters")),
        Rejection::TooLong { max_chars, .. } => Fault::new(
            None,
            format!("over {max_chars} characters in unmapped columns"),
        ),
        Rejection::TooMany {
            subject: Subject::Extras,
            max,
        } => Fault::new(None, format!("over {max} unmapped columns are filled")),
        other => Fault::new(None, format!("the job would be refused: {other:?}")),
    }
}
